#include "eval/measures/errors.h"
#include "eval/measures/measurements.h"

namespace hunch {
namespace {

namespace result_columns {
enum Column : uint8_t { Picked, Brier, LogLoss, Predicted, Actual };
}  // namespace result_columns

constexpr size_t kBins = 10;

/// A score says nothing about draws, so they get about their share of Lichess games.
Wdl engine_wdl(EnginePool& engine, const Position& position) {
  constexpr double kDraws = 0.04;
  const double chance = win_chance(MoveCosts(engine, position).centipawns());
  return {chance * (1 - kDraws), kDraws, (1 - chance) * (1 - kDraws)};
}

Observation judge(const Subjects& subjects, size_t subject, const Wdl& wdl, const Moment& moment) {
  const Result result = moment.record.info.result;
  const Color mover = moment.record.mover(moment.ply);
  const auto one_if = [&](Result wanted) { return result == wanted ? 1.0 : 0.0; };
  const Wdl real = {one_if(win_for(mover)), one_if(Result::Draw), one_if(win_for(~mover))};

  const double agreement = (wdl.win - wdl.loss) * (real.win - real.loss);
  const double picked = result == Result::Draw ? NAN : agreement == 0 ? 0.5 : agreement > 0 ? 1 : 0;
  const double brier = std::pow(wdl.win - real.win, 2) + std::pow(wdl.draw - real.draw, 2) +
                       std::pow(wdl.loss - real.loss, 2);
  const double given = wdl.win * real.win + wdl.draw * real.draw + wdl.loss * real.loss;
  std::vector<GroupId> groups = usual_groups(moment, subjects.bands);
  groups.push_back(
      {kFirstOwnBreakdown, std::min(static_cast<size_t>(wdl.expected_score() * kBins), kBins - 1)});
  return {subject,
          {picked, brier, -std::log(std::max(given, 1e-12)), wdl.expected_score(),
           real.expected_score()},
          groups};
}

}  // namespace

Measurement measure_result(const Subjects& subjects) {
  using enum result_columns::Column;
  using enum Figure::Unit;
  Measurement m;
  m.title = "Predicting the result";
  m.method =
      "At every ply: how often the favoured side went on to win a decisive game, and the Brier "
      "score and log loss of win, "
      "draw and loss. Reliability sorts positions by the predicted score, which the real score "
      "should then match.";
  m.needs = "finished games";
  m.one_outcome_a_game = true;
  m.subjects = subjects.judged_by_p();
  if (subjects.engine_baseline) m.subjects.push_back({subjects.engine->description()});
  m.columns = {"winner_picked", "brier", "log_loss", "predicted_score", "real_score"};
  m.figures = {{"winner_picked", "winner picked", Percent, Picked},
               {"brier", "Brier score", Fine, Brier},
               {"log_loss", "log loss", Fine, LogLoss},
               {"real_score", "real score", Percent, Actual, Predicted},
               {"predicted_score", "predicted", Percent, Predicted}};
  m.breakdowns = {{"", "", {"all"}},
                  by_rating(subjects.bands),
                  by_speed(),
                  {"reliability", "Reliability: by predicted score", {}}};
  for (size_t bin = 0; bin < kBins; ++bin)
    m.breakdowns.back().groups.push_back(fmt::format("{}-{}%", 10 * bin, 10 * bin + 10));
  m.ask = [&subjects](const Moment& moment) { return subjects.ask_each(moment); };
  m.observe = [&subjects](const Moment& moment, std::span<const Prediction> predictions) {
    std::vector<Observation> seen;
    if (moment.record.info.result == Result::Unknown) return seen;
    for (const Prediction& prediction : predictions) {
      const auto& wdl = prediction.wdl;
      if (!wdl) fail("the model {} does not predict results", subjects.models[seen.size()]->name());
      seen.push_back(judge(subjects, seen.size(), *wdl, moment));
    }
    if (subjects.engine_baseline)
      seen.push_back(judge(subjects, seen.size(),
                           engine_wdl(*subjects.engine, moment.game.position()), moment));
    return seen;
  };
  return m;
}

}  // namespace hunch

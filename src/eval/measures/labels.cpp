#include <algorithm>
#include <cmath>

#include "eval/measures/measurements.h"

namespace hunch {
namespace {

namespace labels_columns {
enum Column : uint8_t { Top1, Top5, LogLoss, ChanceLost, ValueError, MoveValueError, ColumnCount };
}  // namespace labels_columns

std::vector<double> agreement(const Prediction& prediction, const Label& label) {
  using enum labels_columns::Column;
  std::vector<double> values(ColumnCount, NAN);
  const auto& moves = prediction.moves;
  const auto agrees = [&](const MovePrediction& move) {
    return move.p > 0 && label.agrees_with(move.move);
  };
  if (label.best) {
    const auto place = std::ranges::find_if(moves, agrees);
    values[Top1] = place == moves.begin() ? 1 : 0;
    values[Top5] = place != moves.end() && place - moves.begin() < 5 ? 1 : 0;
    double p = 0;
    for (const MovePrediction& move : moves) p += agrees(move) ? move.p : 0;
    values[LogLoss] = -std::log(std::max(p, kLeastProbability));
  }
  if (label.score && prediction.wdl) {
    values[ValueError] = std::abs(prediction.wdl->expected_score() - label.score->win_chance());
  }
  // With only some moves scored, this would count just the positions where the model did well.
  const LabelScore* chosen = label.score_of(moves[0].move);
  if (label.score && chosen != nullptr && label.moves.size() == moves.size()) {
    values[ChanceLost] = label.score->win_chance() - chosen->win_chance();
  }
  double error = 0;
  double count = 0;
  for (const MovePrediction& move : moves) {
    const LabelScore* score = label.score_of(move.move);
    if (score == nullptr || !move.value) continue;
    error += std::abs(*move.value - score->win_chance());
    ++count;
  }
  if (count > 0) values[MoveValueError] = error / count;
  return values;
}

}  // namespace

Measurement measure_moves_or_labels(const Subjects& subjects, const TestSet& set) {
  if (set.labelled > 0 && set.labelled < set.games.size())
    fail("some of these are games and some are labelled positions; measure them apart");
  return set.labelled > 0 ? measure_labels(subjects) : measure_moves(subjects);
}

Measurement measure_labels(const Subjects& subjects) {
  using enum labels_columns::Column;
  using enum Figure::Unit;
  Measurement m;
  m.title = "Agreement with labels";
  m.method =
      "How often the first move is the label's best, or has the same score, and how far the "
      "predicted chances to win are from the label's.";
  m.needs = "a best move or a score; `hunch data label` gives them";
  m.subjects = subjects.judged_with_bare_fen();
  m.columns = {"top1", "top5", "log_loss", "chance_lost", "value_error", "move_value_error"};
  m.figures = {{"top1", "best move", Percent, Top1},
               {"top5", "top-5", Percent, Top5},
               {"log_loss", "log loss", Fine, LogLoss},
               {"chance_lost", "chance lost", Percent, ChanceLost},
               {"value_error", "value error", Percent, ValueError},
               {"move_value_error", "move value error", Percent, MoveValueError}};
  add_illegal_mass(m);
  m.breakdowns = {
      {"", "", {"all"}},
      {"by_standing", "By the label's score", {"mated", "losing", "balanced", "winning", "mating"}},
      {"by_men", "By the men on the board", {"2-7", "8-15", "16-23", "24-32"}}};
  m.ask = [&subjects](const Moment& moment) { return subjects.ask_each(moment); };
  m.observe = [](const Moment& moment, std::span<const Prediction> predictions) {
    const Label& label = *moment.record.label_at(moment.ply);
    std::vector<Observation> seen;
    if (!label.best && !label.score && label.moves.empty()) return seen;
    const auto men = static_cast<size_t>(count(moment.game.position().occupied()));
    std::vector<GroupId> groups = {{0, 0}, {2, std::min<size_t>(men / 8, 3)}};
    if (const auto& score = label.score) {
      const int lead = score->mate != 0 ? 2 : std::abs(score->centipawns) > 200 ? 1 : 0;
      groups.push_back({1, static_cast<size_t>(2 + (score->merit() < 0 ? -lead : lead))});
    }
    for (const Prediction& prediction : predictions)
      seen.push_back({seen.size(), with_illegal_mass(agreement(prediction, label), prediction),
                      groups, choice_details(prediction, label.best)});
    return seen;
  };
  return m;
}

}  // namespace hunch

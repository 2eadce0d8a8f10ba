#include <algorithm>
#include <cmath>

#include "chess/notation.h"
#include "eval/measures/measurements.h"

namespace hunch {
namespace {

namespace moves_columns {
enum Column : uint8_t { Top1, Top5, LogLoss, Probability };
}  // namespace moves_columns

constexpr std::array kStages = {"moves 1-10", "moves 11-20", "moves 21-30", "moves 31+"};

Breakdown by_rating_and_stage(Bands bands) {
  Breakdown breakdown{.key = "by_rating_and_stage",
                      .title = "By rating and stage",
                      .groups = {},
                      .series = kStages.size()};
  for (const std::string& band : bands.names()) {
    for (const char* stage : kStages) breakdown.groups.push_back(band + ", " + stage);
  }
  return breakdown;
}

/// No bullet, nothing in the first ten plies, and nothing once a clock has shown under 30 seconds.
bool in_maia_protocol(const Moment& moment) {
  const GameRecord& record = moment.record;
  if (record.info.speed == Speed::Bullet || record.info.speed == Speed::UltraBullet) return false;
  const auto so_far = std::span(record.clocks).first(record.info.has_clocks ? moment.ply : 0);
  return moment.game.position().ply() >= 10 &&
         std::ranges::none_of(so_far, [](const auto& clock) { return clock && *clock < 30; });
}

std::vector<GroupId> groups_of(const Subjects& subjects, const Moment& moment) {
  constexpr size_t kStage = kFirstOwnBreakdown;
  constexpr size_t kSituation = kStage + 1;
  constexpr size_t kBandAndStage = kSituation + 1;
  constexpr int kEndgamePieces = 10;
  const Position& position = moment.game.position();
  std::vector<GroupId> groups = usual_groups(moment, subjects.bands);
  if (in_maia_protocol(moment)) groups.push_back({0, 1});
  const size_t stage = std::min<size_t>((position.move_number() - 1) / 10, kStages.size() - 1);
  groups.push_back({kStage, stage});
  groups.push_back({kBandAndStage, subjects.bands.of(moment.context.elo) * kStages.size() + stage});
  if (position.in_check()) groups.push_back({kSituation, 0});
  if (count(position.occupied()) <= kEndgamePieces) groups.push_back({kSituation, 1});
  if (in_time_trouble(moment.context)) groups.push_back({kSituation, 2});
  return groups;
}

std::vector<double> matching(const Prediction& prediction, Move played) {
  const auto found = std::ranges::find(prediction.moves, played, &MovePrediction::move);
  const auto within = [&](int places) {
    return found - prediction.moves.begin() < places && found->p > 0 ? 1.0 : 0.0;
  };
  return {within(1), within(5), -std::log(std::max(found->p, kLeastProbability)), found->p};
}

}  // namespace

std::vector<Subject> Subjects::judged_with_bare_fen() const {
  std::vector<Subject> subjects = judged_by_p();
  for (size_t i = 0; bare_fen && i < models.size(); ++i)
    subjects.push_back({subjects[i].name + ", from a bare FEN", subjects[i].policy});
  return subjects;
}

std::vector<Need> Subjects::ask_each(const Moment& moment) const {
  std::vector<Need> needs;
  needs.reserve(2 * models.size());
  for (const auto& model : models) needs.push_back({model.get(), moment.context});
  for (size_t i = 0; bare_fen && i < models.size(); ++i)
    needs.push_back({models[i].get(), moment.context, false, Game(moment.game.position())});
  return needs;
}

Json choice_details(const Prediction& prediction, std::optional<Move> move) {
  Json details = {{"rank", nullptr},
                  {"first_choice", nullptr},
                  {"first_choice_p", nullptr},
                  {"entropy", nullptr}};
  const auto& moves = prediction.moves;
  if (moves.empty()) return details;
  double entropy = 0;
  for (size_t place = 0; place < moves.size(); ++place) {
    if (moves[place].p == 0) continue;
    entropy -= moves[place].p * std::log(moves[place].p);
    if (moves[place].move == move) details["rank"] = place + 1;
  }
  details.update({{"first_choice", to_uci(moves[0].move)},
                  {"first_choice_p", moves[0].p},
                  {"entropy", entropy}});
  return details;
}

void add_illegal_mass(Measurement& measurement) {
  for (const auto& [key, title] :
       {std::pair{"illegal_mass", "illegal mass"}, {"top_illegal", "top illegal"}}) {
    measurement.figures.push_back({key, title, Figure::Unit::Percent, measurement.columns.size()});
    measurement.columns.emplace_back(key);
  }
}

std::vector<double> with_illegal_mass(std::vector<double> values, const Prediction& prediction) {
  const auto& illegal = prediction.illegal;
  values.push_back(illegal ? illegal->mass : NAN);
  values.push_back(illegal ? static_cast<double>(illegal->on_top) : NAN);
  return values;
}

Measurement measure_moves(const Subjects& subjects) {
  using enum moves_columns::Column;
  using enum Figure::Unit;
  Measurement m;
  m.title = "Move matching";
  m.method =
      "How often the likeliest move is the one that was played, and how much probability that move "
      "was given.";
  m.subjects = subjects.judged_with_bare_fen();
  if (subjects.engine_baseline)
    m.subjects.push_back({subjects.engine->description() + ", at the mover's rating"});
  m.columns = {"top1", "top5", "log_loss", "p"};
  m.figures = {{"top1", "top-1", Percent, Top1},
               {"top5", "top-5", Percent, Top5},
               {"log_loss", "log loss", Fine, LogLoss},
               {"mean_p", "mean p", Percent, Probability},
               {"geometric_mean_p", "geometric p", Percent, LogLoss, {}, [](double loss) {
                  return std::exp(-loss);
                }}};
  add_illegal_mass(m);
  m.breakdowns = {{"", "", {"all", "maia_protocol"}},
                  by_rating(subjects.bands),
                  by_speed(),
                  {"by_stage", "By stage", {kStages.begin(), kStages.end()}},
                  {"by_situation", "By situation", {"in_check", "endgame", "under_20s"}, false},
                  by_rating_and_stage(subjects.bands)};
  m.ask = [&subjects](const Moment& moment) { return subjects.ask_each(moment); };
  m.observe = [&subjects](const Moment& moment, std::span<const Prediction> predictions) {
    const std::vector<GroupId> groups = groups_of(subjects, moment);
    std::vector<Observation> seen;
    for (const Prediction& prediction : predictions) {
      seen.push_back({seen.size(),
                      with_illegal_mass(matching(prediction, moment.played()), prediction), groups,
                      choice_details(prediction, moment.played())});
    }
    if (subjects.engine_baseline) {
      const auto plays = subjects.engine->play_limited(
          moment.game.position(), moment.context.elo.value_or(kDefaultElo), subjects.engine_plays);
      const double share =
          static_cast<double>(std::ranges::count(plays, moment.played())) / subjects.engine_plays;
      seen.push_back({seen.size(), with_illegal_mass({share, NAN, NAN, share}, {}), groups,
                      choice_details({}, {})});
    }
    return seen;
  };
  return m;
}

}  // namespace hunch

#include "eval/measures/errors.h"
#include "eval/measures/measurements.h"

namespace hunch {
namespace {

namespace strength_columns {
enum Column : uint8_t {
  Centipawns,
  Blunders,
  Mistakes,
  HumanCentipawns,
  HumanBlunders,
  HumanMistakes
};
}  // namespace strength_columns

std::vector<GroupId> groups_of(const Subjects& subjects, const Moment& moment,
                               const MoveCosts& costs) {
  constexpr size_t kClock = kFirstOwnBreakdown;
  constexpr size_t kStanding = kClock + 1;
  constexpr size_t kAllByRating = kStanding + 1;
  std::vector<GroupId> groups;
  if (costs.balanced()) {
    groups = usual_groups(moment, subjects.bands);
    if (moment.context.clock) groups.push_back({kClock, in_time_trouble(moment.context) ? 0U : 1U});
  } else {
    groups.push_back({kStanding, costs.centipawns() > 0 ? 0U : 1U});
  }
  groups.push_back({0, 1});
  groups.push_back({kAllByRating, subjects.bands.of(moment.context.elo)});
  return groups;
}

}  // namespace

Measurement measure_strength(const Subjects& subjects) {
  using enum strength_columns::Column;
  using enum Figure::Unit;
  Measurement m;
  m.title = "Playing strength";
  m.method = fmt::format(
      "Expected errors against those of the people who played the same positions, by {}. A mistake "
      "loses 10 points of "
      "winning chances and a blunder 15. Groups hold the positions within two pawns of equal "
      "unless they say otherwise.",
      subjects.engine->description());
  for (const auto& model : subjects.models) {
    const std::optional<MovePolicy> policy = model->move_policy();
    m.subjects.push_back({model->name(), report_policy(policy)});
    m.subjects.push_back({model->name() + ", uncalibrated", report_policy_of_p(policy)});
    m.subjects.push_back({model->name() + ", top move", report_policy_of_p(policy, true)});
  }
  if (subjects.engine_baseline)
    m.subjects.push_back({subjects.engine->description() + ", at the mover's rating"});
  m.columns = {"centipawn_loss",       "blunder",       "mistake",
               "human_centipawn_loss", "human_blunder", "human_mistake"};
  const auto add = [&](const std::string& key, const char* title, Figure::Unit unit, size_t own,
                       size_t human) {
    m.figures.push_back({key, title, unit, own, human});
    m.figures.push_back({.key = "human_" + key,
                         .title = "humans",
                         .unit = unit,
                         .column = human,
                         .in_table = false});
    m.figures.push_back({key + "_ratio", "/ humans", Plain, own, human, nullptr, true});
  };
  add("centipawn_loss", "centipawn loss", Plain, Centipawns, HumanCentipawns);
  add("blunder_rate", "blunders", Percent, Blunders, HumanBlunders);
  add("mistake_mass", "mistakes", Percent, Mistakes, HumanMistakes);
  m.breakdowns = {{"", "", {"balanced", "all"}},
                  by_rating(subjects.bands),
                  by_speed(),
                  {"by_clock", "By clock", {"under_20s", "20s_or_more"}, false},
                  {"by_standing", "Beyond two pawns", {"won", "lost"}, false},
                  by_rating(subjects.bands, "all_by_rating", "By rating, every position")};
  m.ask = [&subjects](const Moment& moment) {
    std::vector<Need> needs = subjects.ask_each(moment);
    for (Need& need : needs) need.for_play = true;
    return needs;
  };
  m.observe = [&subjects](const Moment& moment, std::span<const Prediction> predictions) {
    const Position& position = moment.game.position();
    const MoveCosts costs(*subjects.engine, position);
    const Cost human = costs.of(moment.played());
    const std::vector<GroupId> groups = groups_of(subjects, moment, costs);
    std::vector<Observation> seen;
    const auto note = [&](const Cost& cost) {
      seen.push_back({seen.size(),
                      {cost.centipawns, cost.blunder, cost.mistake, human.centipawns, human.blunder,
                       human.mistake},
                      groups});
    };
    for (const Prediction& prediction : predictions) {
      for (const auto chance : {&MovePrediction::p_play, &MovePrediction::p}) {
        Cost expected;
        for (const MovePrediction& move : prediction.moves)
          expected.add(costs.of(move.move), move.*chance);
        note(expected);
      }
      note(costs.of(prediction.moves[0].move));
    }
    if (subjects.engine_baseline) {
      Cost expected;
      for (const Move move : subjects.engine->play_limited(
               position, moment.context.elo.value_or(kDefaultElo), subjects.engine_plays)) {
        expected.add(costs.of(move), 1.0 / subjects.engine_plays);
      }
      note(expected);
    }
    return seen;
  };
  return m;
}

}  // namespace hunch

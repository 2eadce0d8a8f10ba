#include "eval/measures/measurements.h"
#include "model/think_time.h"

namespace hunch {
namespace {

namespace time_columns {
enum Column : uint8_t { Share, HumanShare, ShareError, RuleError, Seconds, HumanSeconds };
}  // namespace time_columns

/// How many of the falling `limits` the value is under.
size_t steps_below(double value, std::initializer_list<double> limits) {
  return std::ranges::count_if(limits, [&](double limit) { return value < limit; });
}

bool is_timed(const Moment& moment) {
  return moment.context.time_control && moment.context.clock &&
         moment.record.think_seconds(moment.ply);
}

std::vector<Observation> observe_time(const Subjects& subjects, const Moment& moment,
                                      std::span<const Prediction> predictions) {
  const auto seconds = moment.record.think_seconds(moment.ply);
  if (!is_timed(moment)) return {};
  const auto share = [&](double time) { return std::min(time / think_scale(moment.context), 1.0); };
  const double real = share(*seconds);
  const double rule = share(moment.context.time_control->expected_seconds() / 100);

  std::vector<GroupId> groups = usual_groups(moment, subjects.bands);
  groups.push_back(
      {kFirstOwnBreakdown + 1, steps_below(*moment.context.clock, {300, 120, 30, 10})});
  std::vector<Observation> seen;
  for (const Prediction& prediction : predictions) {
    const MovePrediction& move =
        *std::ranges::find(prediction.moves, moment.played(), &MovePrediction::move);
    if (!move.think)
      fail("the model {} does not predict think times", subjects.models[seen.size()]->name());
    // The first model's surprise sorts the moves for all, so that they are compared on the same
    // ones.
    if (seen.empty())
      groups.push_back({kFirstOwnBreakdown, steps_below(move.p, {0.5, 0.2, 0.05, 0.01})});
    seen.push_back({seen.size(),
                    {share(move.think->mean()), real, std::abs(share(move.think->median()) - real),
                     std::abs(rule - real), move.think->mean(), *seconds},
                    groups});
  }
  return seen;
}

}  // namespace

Measurement measure_time(const Subjects& subjects) {
  using enum time_columns::Column;
  using enum Figure::Unit;
  Measurement m;
  m.title = "Think time";
  m.method =
      "The time for the move that was played, as a share of the clock before it. Means are the "
      "predicted distribution's; "
      "the error is its median's. The rule spends (base + 40 x increment) / 100 seconds on every "
      "move.";
  m.needs = "games with a time control and clocks (%clk)";
  m.subjects = subjects.judged_by_p();
  m.columns = {"share", "human_share", "error", "rule_error", "seconds", "human_seconds"};
  m.figures = {{"share", "share of clock", Percent, Share, HumanShare},
               {"human_share", "humans", Percent, HumanShare},
               {"share_ratio", "/ humans", Plain, Share, HumanShare, nullptr, true},
               {"error", "mean error", Percent, ShareError, RuleError},
               {.key = "rule_error",
                .title = "the rule",
                .unit = Percent,
                .column = RuleError,
                .in_table = false},
               {"error_ratio", "/ the rule's", Plain, ShareError, RuleError, nullptr, true},
               {.key = "seconds",
                .title = "seconds",
                .unit = Plain,
                .column = Seconds,
                .reference = HumanSeconds,
                .in_table = false},
               {.key = "human_seconds",
                .title = "humans",
                .unit = Plain,
                .column = HumanSeconds,
                .in_table = false}};
  m.breakdowns = {{"", "", {"all"}},
                  by_rating(subjects.bands),
                  by_speed(),
                  {"by_surprise",
                   "By the move's probability",
                   {"over 50%", "20-50%", "5-20%", "1-5%", "under 1%"}},
                  {"by_clock",
                   "By the time left",
                   {"over 300s", "120-300s", "30-120s", "10-30s", "under 10s"}}};
  m.ask = [&subjects](const Moment& moment) {
    return is_timed(moment) ? subjects.ask_each(moment) : std::vector<Need>();
  };
  m.observe = [&subjects](const Moment& moment, std::span<const Prediction> predictions) {
    return observe_time(subjects, moment, predictions);
  };
  return m;
}

}  // namespace hunch

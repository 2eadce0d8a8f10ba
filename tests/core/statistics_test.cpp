#include <boost/math/statistics/univariate_statistics.hpp>

#include "eval/calibrate.h"
#include "eval/tally.h"
#include "support/support.h"

namespace hunch {
namespace {

constexpr GroupId kAll = {0, 0};

Figure mean_figure() { return {"mean", "mean", Figure::Unit::Plain, 0}; }

double half_width(const std::optional<Estimate>& estimate) {
  return (estimate->interval->second - estimate->interval->first) / 2;
}

/// The half width of the normal 95% interval of the values' mean.
double normal_half_width(const std::vector<double>& values) {
  return 1.96 *
         std::sqrt(boost::math::statistics::variance(values) / static_cast<double>(values.size()));
}

TEST(Intervals, GoByGamesAndPairSubjects) {
  // Each group is an independent trial.
  constexpr size_t kGroups = 50;
  Random random(11);
  Tally tally(2, 1);
  std::array<std::vector<double>, kGroups> values;
  std::array<std::vector<double>, kGroups> gains;
  for (int game = 0; game < 400; ++game) {
    std::vector<Observation> observations;
    for (size_t group = 0; group < kGroups; ++group) {
      const double value = values[group].emplace_back(10 + random.normal());
      const double gain = gains[group].emplace_back(1 + 0.1 * random.normal());
      // Within a game all positions agree, so four of them tell no more than one.
      observations.insert(observations.end(), 4, {0, {value}, {{0, group}}});
      observations.insert(observations.end(), 4, {1, {value + gain}, {{0, group}}});
    }
    tally.add_game(observations);
  }
  EXPECT_EQ(tally.positions(0, kAll), 1600U);

  double width_ratio = 0;
  double paired_width_ratio = 0;
  for (size_t group = 0; group < kGroups; ++group) {
    const auto estimate = tally.estimate(0, {0, group}, mean_figure());
    const auto difference = tally.difference(1, {0, group}, mean_figure());
    // These are the same sums in another order: 1,600 additions that each round by 1.1e-15.
    EXPECT_NEAR(estimate->value, boost::math::statistics::mean(values[group]), 2e-12);
    EXPECT_NEAR(difference->value, boost::math::statistics::mean(gains[group]), 2e-12);
    width_ratio += half_width(estimate) / normal_half_width(values[group]) / kGroups;
    paired_width_ratio += half_width(difference) / normal_half_width(gains[group]) / kGroups;
  }
  // Student's t for 400 games is 0.4% wider, with the sample's variance. A value that may have been
  // missed adds a little more to a mean. It adds more to these differences, where a loss as large
  // as the gains would be 30 deviations away. Without the pairing, the ratio would be 14.
  EXPECT_GT(paired_width_ratio, 1.004);
  EXPECT_LT(paired_width_ratio, 1.2);
  EXPECT_GT(width_ratio, 1.004);
  EXPECT_LT(width_ratio, 1.1);
}

TEST(Intervals, LeavesOutWhatDoesNotApply) {
  Tally tally(1, 2);
  tally.add_game({{{0, {2, NAN}, {kAll}}, {0, {NAN, NAN}, {kAll}}, {0, {4, NAN}, {kAll}}}});
  EXPECT_EQ(tally.estimate(0, kAll, mean_figure())->value, 3);
  EXPECT_FALSE(tally.estimate(0, kAll, mean_figure())->interval);
  EXPECT_FALSE(tally.estimate(0, kAll, {"other", "other", Figure::Unit::Plain, 1}));
  EXPECT_FALSE(tally.estimate(0, {0, 1}, mean_figure()));
}

double chance_of_the_blunder(const Calibration& calibration, const Context& context) {
  std::array<double, 3> chances = {0.6, 0.25, 0.15};
  calibration.apply(context, 1, chances);
  EXPECT_NEAR(chances[0] + chances[1] + chances[2], 1, 1e-12);
  return chances[2];
}

/// Each case stands for a million, so that the fit's preference for smooth curves, which counts
/// as much as a few dozen blunders, does not pull it off its targets.
constexpr Cost kBlunder = {300e6, 1e6, 1e6};

/// The fit ends within its last step, 0.005 in the log temperature, of the best value. At a power
/// b, the log of the blunder's chance moves by b * (mean of ln p - ln 0.15) times that, which is
/// 2.6 at the lowest rate here, 4%, and less at the others. This is relative to the rate.
constexpr double kFitTolerance = 0.005 * 2.6;

/// People blunder in `percent` of 100 cases, where the model gives the blunder 15%.
void add_cases(std::vector<CalibrationCase>& cases, const Context& context, int percent,
               const Cost& blunder = kBlunder) {
  for (int i = 0; i < 100; ++i) {
    cases.push_back(
        {context, true, i < percent ? blunder : Cost{}, {0.6, 0.25, 0.15}, {{}, {}, blunder}});
  }
}

constexpr std::array<std::pair<int, int>, 4> kPercentByRating = {
    {{1200, 16}, {1600, 11}, {2000, 7}, {2400, 4}}};

TEST(Calibration, MatchesEachBandAndTimeTrouble) {
  std::vector<CalibrationCase> cases;
  for (const auto& [elo, percent] : kPercentByRating) add_cases(cases, {.elo = elo}, percent);
  const Context hurried = {.elo = 2400, .clock = 2};
  add_cases(cases, hurried, 8);
  // The fit matches a band as a whole, which pins its calm cases only if they are most of it.
  for (int i = 0; i < 19; ++i) add_cases(cases, {.elo = 2400}, 4);
  const Calibration fitted = Calibration::from_json(fit_calibration(cases, 1).to_json());
  for (const auto& [elo, percent] : kPercentByRating)
    EXPECT_NEAR(100 * chance_of_the_blunder(fitted, {.elo = elo}) / percent, 1, kFitTolerance);
  EXPECT_NEAR(chance_of_the_blunder(fitted, hurried) / 0.08, 1, kFitTolerance);
}

TEST(Calibration, SmoothsASmallSampleWithinItsNoise) {
  // Each band stands for 3,000 cases.
  std::vector<CalibrationCase> cases;
  for (const auto& [elo, percent] : kPercentByRating)
    add_cases(cases, {.elo = elo}, percent, {9000, 30, 30});
  const Calibration fitted = fit_calibration(cases, 1);
  for (const auto& [elo, percent] : kPercentByRating) {
    // Smoothing may move a rate by the standard error that its sample has anyway.
    const double rate = percent / 100.0;
    EXPECT_NEAR(chance_of_the_blunder(fitted, {.elo = elo}), rate,
                std::sqrt(rate * (1 - rate) / 3000));
  }
  // The steepest stretch falls by 0.05 in 400 points. A smooth curve stays under twice that slope.
  for (int elo = 0; elo < 4000; elo += 10) {
    ASSERT_NEAR(chance_of_the_blunder(fitted, {.elo = elo}),
                chance_of_the_blunder(fitted, {.elo = elo + 10}), 2 * 0.05 / 40);
  }
}

TEST(Calibration, SpreadsTheRatingsApartWhenAsked) {
  std::vector<CalibrationCase> cases;
  for (const int elo : {1200, 1600, 2000}) add_cases(cases, {.elo = elo}, 10);
  const Calibration fitted = fit_calibration(cases, 1, 0.1);
  // The target falls by the spread for each 400 points from 1500.
  for (const int elo : {1200, 1600, 2000}) {
    const double target = 0.1 * std::exp(-0.1 * (elo - 1500) / 400);
    EXPECT_NEAR(chance_of_the_blunder(fitted, {.elo = elo}) / target, 1, kFitTolerance);
  }
}

/// No temperature helps here, since the model is as fond of the blunder as of the good move.
const std::vector<double> kDoubtful = {0.25, 1};

void add_doubtful_cases(std::vector<CalibrationCase>& cases, const Context& context, int blunders) {
  for (int i = 0; i < 1000; ++i) {
    cases.push_back(
        {context, true, i < blunders ? kBlunder : Cost{}, {0.5, 0.5}, {kBlunder, {}}, kDoubtful});
  }
}

double chance_when_helped(const Calibration& calibration, const Context& context) {
  std::array<double, 2> chances = {0.5, 0.5};
  calibration.apply_approval(context, 1, kDoubtful, chances);
  return chances[0];
}

TEST(Calibration, FollowsTheHelperWhereTheFavouriteIsABlunder) {
  // Powers of a half, 1 and 2 leave the blunder a chance of 1/3, 1/5 and 1/17.
  std::vector<CalibrationCase> cases;
  for (const auto& [elo, blunders] : {std::pair{2000, 333}, {2400, 200}, {2800, 59}})
    add_doubtful_cases(cases, {.elo = elo}, blunders);
  const Calibration fitted = Calibration::from_json(fit_calibration(cases, 1).to_json());
  const auto chance_at = [&](int elo) { return chance_when_helped(fitted, {.elo = elo}); };
  EXPECT_EQ(chance_at(1600), 0.5);
  EXPECT_NEAR(chance_at(2000), 1.0 / 3, 0.01);
  EXPECT_NEAR(chance_at(2400), 1.0 / 5, 0.01);
  EXPECT_NEAR(chance_at(2800), 1.0 / 17, 0.01);
  // The steepest stretch falls by 0.12 from 1600 to 1800.
  for (int elo = 0; elo < 4000; elo += 10) {
    ASSERT_GE(chance_at(elo), chance_at(elo + 10));
    ASSERT_NEAR(chance_at(elo), chance_at(elo + 10), 0.01);
  }
}

TEST(Calibration, FollowsTheHelperMoreWherePeopleErrLessWithMoreTime) {
  const auto at = [](double clock) { return Context{.elo = 2400, .clock = clock}; };
  std::vector<CalibrationCase> cases;
  add_doubtful_cases(cases, at(60), 333);
  add_doubtful_cases(cases, at(540), 111);
  const Calibration fitted = Calibration::from_json(fit_calibration(cases, 1).to_json());
  EXPECT_NEAR(chance_when_helped(fitted, at(60)), 1.0 / 3, 0.01);
  EXPECT_NEAR(chance_when_helped(fitted, at(540)), 1.0 / 9, 0.01);
  EXPECT_EQ(fitted.helper_power_at(at(7200)), fitted.helper_power_at({.elo = 2400}));
}

TEST(Calibration, AsksForNoHelperIfFittedWithoutOne) {
  std::vector<CalibrationCase> cases;
  add_cases(cases, {.elo = 2400}, 4);
  EXPECT_FALSE(fit_calibration(cases, 1).uses_helper());
}

TEST(Calibration, LeavesTheOpeningAndTheSoundMovesAlone) {
  std::vector<CalibrationCase> cases;
  add_cases(cases, {.elo = 2400}, 4);
  Calibration fitted = fit_calibration(cases, 1);
  std::ranges::fill(fitted.helper_power, 2);
  fitted = Calibration::from_json(fitted.to_json());
  const double opening = novelty_of(game_of("e4 e5 Nf3 Nc6 Bb5").position());
  std::array<double, 4> chances = {0.6, 0.25, 0.15, 0};
  fitted.apply({.elo = 2400}, opening, chances);
  EXPECT_NEAR(chances[2], 0.15, 1e-12);
  fitted.apply_approval({.elo = 2400}, opening, std::array{1.0, 0.05, 0.002, 1.0}, chances);
  EXPECT_NEAR(chances[1] / chances[0], 0.25 / 0.6, 1e-12);
  EXPECT_NEAR(chances[2] / chances[0], 0.15 / 0.6 / 100, 1e-12);
  EXPECT_EQ(novelty_of(game_of("", "8/8/8/4k3/8/8/8/R3K3 w - -").position()), 1);
}

TEST(Calibration, OfTheFirstFormatAppliesInFullFromTheFirstMove) {
  Json json = Calibration{.helper_power = {1, 1, 1}}.to_json();
  json["log_temperature"] = std::vector(6, std::log(0.5));
  json["log_floor"] = std::vector(6, -100);
  json.erase("opening_share");
  json.erase("enough_approval");
  json.erase("time_exponent");
  const Calibration stored = Calibration::from_json(json);
  EXPECT_EQ(stored.helper_power_at({.elo = 1800}), 0);
  EXPECT_EQ(stored.helper_power_at({.elo = 1900, .clock = 30}), 0.5);
  std::array<double, 2> chances = {0.75, 0.25};
  stored.apply({.elo = 2400}, 0, chances);
  stored.apply_approval({.elo = 2400}, 0, std::array{1.0, 0.5}, chances);
  EXPECT_NEAR(chances[0] / chances[1], 18, 1e-9);
}

TEST(Calibration, OpensWithoutAHelperPowerAndRefusesADamagedOne) {
  Json json = Calibration{.helper_power = {1, 1, 1}}.to_json();
  for (const char* change :
       {R"({"lean": [1, -1, 1]})", R"({"lean": [1, 1]})", R"({"lean": [], "lean_ratings": []})",
        R"({"lean_ratings": [2000, 2000, 2800]})", R"({"time_exponent": 400})"}) {
    Json damaged = json;
    damaged.update(Json::parse(change));
    EXPECT_ERROR(Calibration::from_json(damaged), "damaged");
  }
  json.erase("lean");
  EXPECT_EQ(Calibration::from_json(json).helper_power_at({.elo = 2400}), 0);
}

}  // namespace
}  // namespace hunch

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

TEST(Bootstrap, ResamplesGamesAndPairsSubjects) {
  Random random(11);
  Tally tally;
  for (int game = 0; game < 400; ++game) {
    // Within a game all positions agree, so 25 of them tell no more than one.
    const double value = random.normal();
    std::vector<Observation> observations(25, {0, {value}, {kAll}});
    observations.insert(observations.end(), 25, {1, {value + 1 + 0.1 * random.normal()}, {kAll}});
    tally.add_game(observations);
  }
  EXPECT_EQ(tally.positions(0, kAll), 10'000U);
  EXPECT_NEAR(half_width(tally.estimate(0, kAll, mean_figure())), 1.96 / 20, 0.015);
  EXPECT_NEAR(tally.difference(1, kAll, mean_figure())->value, 1, 0.02);
  EXPECT_NEAR(half_width(tally.difference(1, kAll, mean_figure())), 0.196 / 20, 0.002);
}

TEST(Bootstrap, LeavesOutWhatDoesNotApply) {
  Tally tally;
  tally.add_game({{{0, {2, NAN}, {kAll}}, {0, {NAN, NAN}, {kAll}}, {0, {4, NAN}, {kAll}}}});
  EXPECT_EQ(tally.estimate(0, kAll, mean_figure())->value, 3);
  EXPECT_FALSE(tally.estimate(0, kAll, mean_figure())->interval);
  EXPECT_FALSE(tally.estimate(0, kAll, {"other", "other", Figure::Unit::Plain, 1}));
  EXPECT_FALSE(tally.estimate(0, {0, 1}, mean_figure()));
}

double chance_of_the_blunder(const Calibration& calibration, const Context& context) {
  std::array<double, 3> chances = {0.6, 0.25, 0.15};
  calibration.apply(context, chances);
  EXPECT_NEAR(chances[0] + chances[1] + chances[2], 1, 1e-12);
  return chances[2];
}

TEST(Calibration, MatchesEachBandAndTimeTrouble) {
  // The model blunders 15% of the time for everyone; the people do not.
  const std::vector<std::pair<Context, double>> people = {{{.elo = 1200}, 0.16},
                                                          {{.elo = 1600}, 0.11},
                                                          {{.elo = 2000}, 0.07},
                                                          {{.elo = 2400}, 0.04},
                                                          {{.elo = 2400, .clock = 2}, 0.08}};
  const Cost blunder = {300, 1, 1};
  std::vector<CalibrationCase> cases;
  for (const auto& [context, rate] : people) {
    for (int i = 0; i < 3000; ++i) {
      cases.push_back({context,
                       true,
                       i < rate * 3000 ? blunder : Cost{},
                       {0.6, 0.25, 0.15},
                       {{}, {}, blunder}});
    }
  }
  const Calibration fitted = Calibration::from_json(fit_calibration(cases, 2).to_json());
  for (const auto& [context, rate] : people)
    EXPECT_NEAR(chance_of_the_blunder(fitted, context), rate, 0.15 * rate);
  for (int elo = 0; elo < 4000; elo += 10) {
    ASSERT_NEAR(chance_of_the_blunder(fitted, {.elo = elo}),
                chance_of_the_blunder(fitted, {.elo = elo + 10}), 0.003);
  }
}

TEST(Calibration, SpreadsTheRatingsApartWhenAsked) {
  const Cost blunder = {300, 1, 1};
  std::vector<CalibrationCase> cases;
  for (const int elo : {1200, 1600, 2000}) {
    for (int i = 0; i < 3000; ++i) {
      cases.push_back(
          {{.elo = elo}, true, i < 300 ? blunder : Cost{}, {0.6, 0.25, 0.15}, {{}, {}, blunder}});
    }
  }
  const Calibration fitted = fit_calibration(cases, 2, 0.1);
  EXPECT_NEAR(chance_of_the_blunder(fitted, {.elo = 1200}), 0.11, 0.005);
  EXPECT_NEAR(chance_of_the_blunder(fitted, {.elo = 1600}), 0.1, 0.005);
  EXPECT_NEAR(chance_of_the_blunder(fitted, {.elo = 2000}), 0.078, 0.005);
}

TEST(Calibration, LeansOnTheTutorWhereTheFavouriteIsABlunder) {
  // No temperature helps here, since the model is as fond of the blunder as of the good move.
  const Cost blunder = {300, 1, 1};
  const std::vector<double> approval = {0.2, 1};
  std::vector<CalibrationCase> cases;
  cases.reserve(3000);
  for (int i = 0; i < 3000; ++i) {
    cases.push_back(
        {{.elo = 2400}, true, i < 600 ? blunder : Cost{}, {0.5, 0.5}, {blunder, {}}, approval});
  }
  const Calibration fitted = Calibration::from_json(fit_calibration(cases, 2).to_json());
  const auto chance_at = [&](int elo) {
    std::array<double, 2> chances = {0.5, 0.5};
    fitted.apply_lean({.elo = elo}, approval, chances);
    return chances[0];
  };
  EXPECT_NEAR(chance_at(2400), 0.2, 0.01);
  EXPECT_EQ(chance_at(Calibration::kLeanFrom), 0.5);
  for (int elo = 0; elo < 4000; elo += 10) ASSERT_NEAR(chance_at(elo), chance_at(elo + 10), 0.01);
}

TEST(Calibration, OpensWithoutALeanAndRefusesANegativeOne) {
  Json json = Calibration{.lean = {1, 1, 1}}.to_json();
  json["lean"][1] = -1;
  EXPECT_ERROR(Calibration::from_json(json), "damaged");
  json.erase("lean");
  EXPECT_EQ(Calibration::from_json(json).lean_at({.elo = 2400}), 0);
}

}  // namespace
}  // namespace hunch

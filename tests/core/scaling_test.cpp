#include "sweep/scaling.h"

#include "report/axis.h"
#include "support/support.h"
#include "sweep/findings.h"

namespace hunch {
namespace {

constexpr JointLaw kTruth = {1.7, 40, 0.34, 25, 0.28, 400, 1};

std::vector<ScalingRun> synthetic_runs(double noise) {
  Random random(3);
  std::vector<ScalingRun> runs;
  for (const double size : {1e4, 4e4, 2e5, 1e6, 5e6}) {
    for (const double data : {1e4, 1e5, 1e6, 1e7, 1e8})
      runs.push_back(
          {size, data, 400 * size * data, kTruth.loss(size, data) * (1 + noise * random.normal())});
  }
  return runs;
}

bool holds(const Estimate& estimate, double value) {
  return estimate.interval && estimate.interval->first < value && value < estimate.interval->second;
}

TEST(PowerLaw, RecoversItsExponent) {
  Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<Point> points(12);
    for (int i = 0; i < 12; ++i) {
      const double x = std::pow(3, i);
      points[i] = {x, 9 * std::pow(x, -0.076) * (1 + 0.003 * random.normal())};
    }
    const PowerLaw law = *fit_power_law(points);
    EXPECT_NEAR(law.exponent.value, 0.076, 0.001);
    EXPECT_NEAR(law.coefficient, 9, 0.1);
    EXPECT_FALSE(holds(law.exponent, 0.08));
  }
  EXPECT_FALSE(fit_power_law(std::vector<Point>{{2, 1}, {2, 3}}));
}

TEST(JointLaw, IsRecoveredFromExactCurves) {
  const JointFit fit = *fit_joint_law(synthetic_runs(0));
  EXPECT_NEAR(fit.law.alpha, kTruth.alpha, 0.002);
  EXPECT_NEAR(fit.law.beta, kTruth.beta, 0.002);
  EXPECT_NEAR(fit.law.e, kTruth.e, 0.01);
  EXPECT_NEAR(fit.law.growth, 1, 1e-9);
  EXPECT_FALSE(fit.degenerate);
}

TEST(JointLaw, HasIntervalsThatHoldTheTruthUnderNoise) {
  const JointFit fit = *fit_joint_law(synthetic_runs(0.004));
  EXPECT_TRUE(holds(fit.estimate(&JointLaw::alpha), kTruth.alpha));
  EXPECT_TRUE(holds(fit.estimate(&JointLaw::beta), kTruth.beta));
  EXPECT_FALSE(holds(fit.estimate(&JointLaw::alpha), kTruth.beta));
  EXPECT_NEAR(fit.error, 0.004, 0.002);
}

TEST(JointLaw, SaysWhenTheRunsDoNotPinItDown) {
  std::vector<ScalingRun> runs = synthetic_runs(0);
  EXPECT_FALSE(fit_joint_law(std::span(runs).first(10)));
  for (ScalingRun& run : runs) run.loss = kTruth.loss(1e12, run.positions) + run.parameters * 1e-8;
  EXPECT_TRUE(fit_joint_law(runs)->degenerate);
}

TEST(JointLaw, AdvisesTheBestSizeForABudget) {
  JointLaw law = kTruth;
  law.growth = 1.2;
  const ScalingRun best = *law.best_for(1e16);
  for (const double factor : {0.9, 1.1}) {
    const double size = factor * best.parameters;
    EXPECT_GT(law.loss(size, 1e16 / (400 * std::pow(size, 1.2))), best.loss);
  }
}

TEST(ScalingLaws, FlagAdviceBeyondTheRuns) {
  const Json advice = scaling_laws(synthetic_runs(0), "loss", {1e14, 1e22}).json["advice"];
  EXPECT_EQ(advice[0]["extrapolates"], false);
  EXPECT_EQ(advice[1]["extrapolates"], true);
  EXPECT_NEAR(advice[0]["parameters"]["value"].get<double>() / kTruth.best_for(1e14)->parameters, 1,
              0.02);
}

TEST(Frontier, KeepsTheRunsThatNoCheaperOneBeats) {
  const auto best = frontier({{1, 1, 30, 2.5}, {1, 1, 10, 3}, {1, 1, 20, 2}, {1, 1, 40, 1}});
  ASSERT_EQ(best.size(), 3);
  EXPECT_EQ(best[2].flops, 40);
}

TEST(Seeds, GiveStudentsAndWelchsIntervals) {
  const std::vector<double> low = {1, 2, 3};
  const std::vector<double> high = {4, 5, 6};
  EXPECT_NEAR(mean_of(low).interval->second, 2 + 4.302653 / std::sqrt(3), 1e-5);
  EXPECT_NEAR(difference_of_means(high, low).interval->first, 3 - 2.776445 * std::sqrt(2.0 / 3),
              1e-5);
  EXPECT_FALSE(mean_of(std::span(low).first(1)).interval);
}

TEST(ChartAxis, HasRoundTicks) {
  EXPECT_EQ(ChartAxis({10, 100}, true).ticks(), (std::vector<double>{10, 20, 50, 100}));
  EXPECT_EQ(ChartAxis({1, 1e4}, true).ticks().size(), 5);
  EXPECT_EQ(ChartAxis({0, 100}, false).ticks().size(), 6);
  // In floating point, 0.3 / 0.1 is just under 3.
  EXPECT_EQ(ChartAxis::between(-0.3, 0.3, 0.1).ticks().size(), 7);
  const ChartAxis roomy = ChartAxis::with_round_ends({12, 47});
  EXPECT_EQ(roomy.ticks(), (std::vector<double>{0, 10, 20, 30, 40, 50, 60}));
  EXPECT_EQ(roomy.place(60), 1);
  EXPECT_NEAR(ChartAxis({10, 1000}, true).place(100), 0.5, 1e-9);
  EXPECT_EQ(short_number(999'999), "1M");
}

}  // namespace
}  // namespace hunch

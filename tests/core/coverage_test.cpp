// How often each kind of 95% interval holds the truth, by simulation.
#include <boost/math/distributions/binomial.hpp>

#include "eval/matches/elo.h"
#include "eval/tally.h"
#include "support/support.h"
#include "sweep/scaling.h"

namespace hunch {
namespace {

constexpr int kCoverageTrials = 1000;
/// Three standard errors of that many trials below 95%.
constexpr double kLeastCoverage = 0.93;

bool covers(const std::optional<Estimate>& estimate, double truth) {
  return !estimate || !estimate->interval ||
         (estimate->interval->first <= truth && truth <= estimate->interval->second);
}

struct Population {
  const char* name;
  Figure figure;
  double truth;
  /// A position's two columns for each of two subjects. `game` is a normal deviate that its game's
  /// positions share.
  std::array<double, 4> (*draw)(Random& random, double game);
  bool difference = false;
  bool one_outcome = false;
};

double one_in(Random& random, double chance) { return random.chance(chance) ? 1 : 0; }

/// Skewed, with a mean of 1.
double lognormal(double deviate, double spread) {
  return std::exp(spread * deviate - spread * spread / 2);
}

std::vector<Population> populations() {
  using enum Figure::Unit;
  using Values = std::array<double, 4>;
  const Figure share = {"", "", Percent, 0};
  const Figure amount = {"", "", Fine, 0};
  const Figure ratio = {"", "", Plain, 0, 1, nullptr, true};
  const Figure geometric = {"", "", Percent, 0, {}, [](double loss) { return std::exp(-loss); }};
  const auto loss = [](Random& r, double game) {
    const double own = -1.5 * std::log(1 - r.uniform()) * lognormal(game, 0.2);
    return Values{own, 0, own * (0.9 + 0.4 * r.uniform())};
  };
  const auto blunders = [](Random& r, double game) {
    const double risk = 0.08 * lognormal(game, 0.5) * 3 * std::pow(r.uniform(), 2);
    return Values{1.2 * risk, one_in(r, risk), 0.6 * risk};
  };
  return {{"top-1", share, 0.5,
           [](Random& r, double game) { return Values{one_in(r, 0.5 + 0.1 * std::tanh(game))}; }},
          {"a rare event", share, 0.01,
           [](Random& r, double game) { return Values{one_in(r, 0.01 * lognormal(game, 0.5))}; }},
          {"log loss", amount, 1.5, loss},
          {"geometric p", geometric, std::exp(-1.5), loss},
          {"centipawns", amount, 50,
           [](Random& r, double game) {
             return Values{50 * lognormal(game, 0.4) * lognormal(r.normal(), 1.2)};
           }},
          {"the winner", share, 0.8413,
           [](Random&, double game) { return Values{game < 1 ? 1.0 : 0.0}; }, false, true},
          {"blunders over people's", ratio, 1.2, blunders},
          {"a difference of those", ratio, -0.6, blunders, true},
          {"a difference in log loss", amount, 0.15, loss, true},
          {"a difference in geometric p", geometric, std::exp(-1.65) - std::exp(-1.5), loss, true},
          {"a difference in top-1", share, 0.02,
           [](Random& r, double) {
             const double u = r.uniform();
             return Values{u > 0.01 && u < 0.5 ? 1.0 : 0.0, 0, u < 0.51 ? 1.0 : 0.0};
           },
           true}};
}

double coverage_of(const Population& population, int games, int longest) {
  Random random(games, longest);
  int held = 0;
  for (int trial = 0; trial < kCoverageTrials; ++trial) {
    Tally tally(2, 2, population.one_outcome);
    for (int game = 0; game < games; ++game) {
      const double shared = random.normal();
      std::vector<Observation> seen;
      for (int position = 1 + random.below(longest); position > 0; --position) {
        const auto values = population.draw(random, shared);
        seen.push_back({0, {values[0], values[1]}, {{0, 0}}, nullptr});
        seen.push_back({1, {values[2], values[1]}, {{0, 0}}, nullptr});
      }
      tally.add_game(seen);
    }
    const Figure& figure = population.figure;
    const auto found = population.difference ? tally.difference(1, {0, 0}, figure)
                                             : tally.estimate(0, {0, 0}, figure);
    held += covers(found, population.truth) ? 1 : 0;
  }
  return static_cast<double>(held) / kCoverageTrials;
}

TEST(Coverage, OfMeasurementsOnTinySamples) {
  for (const Population& population : populations()) {
    for (const auto& [games, longest] : {std::pair{2, 30}, {3, 1}, {10, 1}, {5, 10}})
      EXPECT_GE(coverage_of(population, games, longest), kLeastCoverage)
          << population.name << ", " << games;
  }
}

TEST(SlowCoverage, OfMeasurementsOnLargerOnesIsNotWasteful) {
  for (const Population& population : populations()) {
    for (const auto& [games, longest] : {std::pair{10, 100}, {30, 1}, {30, 100}, {300, 1}})
      EXPECT_GE(coverage_of(population, games, longest), kLeastCoverage)
          << population.name << ", " << games;
    const double coverage = coverage_of(population, 300, 60);
    EXPECT_GE(coverage, kLeastCoverage) << population.name;
    EXPECT_LE(coverage, 0.985) << population.name;
  }
}

TEST(Coverage, OfElo) {
  for (const int games : {1, 2, 5, 10, 40, 200}) {
    std::vector<EloFit> fits;
    for (int wins = 0; wins <= games; ++wins)
      fits.push_back(fit_elo({{{0, static_cast<double>(games), static_cast<double>(wins)}}}));
    for (int elo = 0; elo <= 800; elo += 10) {
      const boost::math::binomial results(games, expected_score(elo));
      double held = 0;
      for (int wins = 0; wins <= games; ++wins) {
        if (fits[wins].low.value_or(-HUGE_VAL) <= elo && elo <= fits[wins].high.value_or(HUGE_VAL))
          held += boost::math::pdf(results, wins);
      }
      ASSERT_GE(held, 0.945) << games << " games at " << elo;
    }
  }
}

TEST(Coverage, OfAPowerLawAndOfSeeds) {
  Random random(5);
  for (const int count : {4, 6, 12}) {
    int exponents = 0;
    int differences = 0;
    for (int trial = 0; trial < kCoverageTrials; ++trial) {
      std::vector<Point> points(count);
      std::array<std::vector<double>, 2> seeds;
      for (int i = 0; i < count; ++i) {
        points[i] = {std::pow(3, i), std::pow(3, -0.08 * i) * (1 + 0.01 * random.normal())};
        seeds[i % 2].push_back(random.normal() * (1 + i % 2));
      }
      exponents += covers(fit_power_law(points)->exponent, 0.08) ? 1 : 0;
      differences += covers(difference_of_means(seeds[0], seeds[1]), 0) ? 1 : 0;
    }
    EXPECT_GE(std::min(exponents, differences), kLeastCoverage * kCoverageTrials) << count;
  }
}

TEST(SlowCoverage, OfAJointLawOnNineRuns) {
  constexpr JointLaw kLaw = {1.7, 40, 0.34, 25, 0.28, 400, 1};
  constexpr int kFits = 100;
  Random random(7);
  int held = 0;
  for (int trial = 0; trial < kFits; ++trial) {
    std::vector<ScalingRun> runs;
    for (const double size : {1e4, 1e5, 1e6}) {
      for (const double data : {1e4, 2e5, 4e6})
        runs.push_back(
            {size, data, 400 * size * data, kLaw.loss(size, data) * (1 + 0.01 * random.normal())});
    }
    const JointFit fit = *fit_joint_law(runs);
    held += (covers(fit.estimate(&JointLaw::alpha), kLaw.alpha) ? 1 : 0) +
            (covers(fit.estimate(&JointLaw::beta), kLaw.beta) ? 1 : 0);
  }
  // Three standard errors of 200 intervals below 95%.
  EXPECT_GE(held, 0.9 * 2 * kFits);
}

}  // namespace
}  // namespace hunch

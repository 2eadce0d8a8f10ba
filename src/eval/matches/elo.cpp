#include "eval/matches/elo.h"

#include <algorithm>
#include <cmath>

namespace hunch {
namespace {

/// Where `rising`, which is negative at `low` and positive at `high`, crosses zero.
double bisect(double low, double high, auto&& rising) {
  for (int step = 0; step < 60; ++step) {
    const double middle = (low + high) / 2;
    (rising(middle) < 0 ? low : high) = middle;
  }
  return low;
}

}  // namespace

double expected_score(double elo_difference) {
  return 1 / (1 + std::pow(10, -elo_difference / 400));
}

EloFit fit_elo(std::span<const Encounter> encounters) {
  constexpr double kReach = 20'000;
  const auto sum = [&](auto&& term) {
    double total = 0;
    for (const Encounter& each : encounters) total += term(each);
    return total;
  };
  const auto log_likelihood = [&](double elo) {
    return sum([&](const Encounter& e) {
      return e.points * std::log(expected_score(elo - e.opponent_elo)) +
             (e.games - e.points) * std::log(expected_score(e.opponent_elo - elo));
    });
  };
  const double points = sum([](const Encounter& e) { return e.points; });
  const double games = sum([](const Encounter& e) { return e.games; });
  // Where the points that a rating expects are so many deviations above those that were scored.
  const auto expecting = [&](double deviations, double margin) {
    return bisect(-kReach, kReach, [&](double elo) {
      const auto chance = [&](const Encounter& e) { return expected_score(elo - e.opponent_elo); };
      const double variance =
          sum([&](const Encounter& e) { return e.games * chance(e) * (1 - chance(e)); });
      return sum([&](const Encounter& e) { return e.games * chance(e); }) - points - margin -
             deviations * std::sqrt(variance);
    });
  };
  // Half a point makes up for scores coming in steps, but must leave some to be won.
  constexpr double kDeviations = 1.96;
  EloFit fit{expecting(0, 0)};
  if (points > 0) fit.low = expecting(-kDeviations, -std::min(0.5, points / 2));
  if (points < games) fit.high = expecting(kDeviations, std::min(0.5, (games - points) / 2));

  // Beyond the bound, a perfect score would come less than once in twenty matches.
  const double rare = std::log(0.05);
  if (!fit.high)
    fit.elo = bisect(-kReach, kReach, [&](double elo) { return log_likelihood(elo) - rare; });
  if (!fit.low)
    fit.elo = bisect(-kReach, kReach, [&](double elo) { return rare - log_likelihood(elo); });
  return fit;
}

}  // namespace hunch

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
  const auto rises_to = [&](double level, double end) {
    return bisect(-kReach, end, [&](double elo) { return log_likelihood(elo) - level; });
  };
  const auto falls_to = [&](double level, double start) {
    return bisect(start, kReach, [&](double elo) { return level - log_likelihood(elo); });
  };

  // Beyond the bound, a perfect score would come less than once in twenty matches.
  const double rare = std::log(0.05);
  if (std::ranges::all_of(encounters, [](const Encounter& e) { return e.points == e.games; })) {
    const double bound = rises_to(rare, kReach);
    return {.elo = bound, .low = bound};
  }
  if (std::ranges::all_of(encounters, [](const Encounter& e) { return e.points == 0; })) {
    const double bound = falls_to(rare, -kReach);
    return {.elo = bound, .high = bound};
  }
  const double best = bisect(-kReach, kReach, [&](double elo) {
    return sum([&](const Encounter& e) {
      return e.games * expected_score(elo - e.opponent_elo) - e.points;
    });
  });
  constexpr double kHalfChiSquare95 = 1.9207;
  const double level = log_likelihood(best) - kHalfChiSquare95;
  return {best, rises_to(level, best), falls_to(level, best)};
}

}  // namespace hunch

#include "eval/game_sums.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace hunch {

void GameSums::add(std::span<const double> game) {
  for (size_t i = 0; i < game.size(); ++i) {
    totals_[i] += game[i];
    for (size_t j = 0; j < game.size(); ++j) products_[i * game.size() + j] += game[i] * game[j];
  }
}

double GameSums::value(const MeanOf& mean) const {
  double sum = 0;
  for (const auto& [quantity, weight] : mean.terms)
    sum += weight * totals_[2 * quantity] / totals_[2 * quantity + 1];
  return sum;
}

std::optional<std::pair<double, double>> GameSums::interval(const MeanOf& mean,
                                                            bool whole_games) const {
  // The value's slope by each of the totals.
  std::vector<std::pair<size_t, double>> slopes;
  double games = HUGE_VAL;
  double positions = HUGE_VAL;
  for (const auto& [quantity, weight] : mean.terms) {
    const size_t sum = 2 * quantity;
    const double count = totals_[sum + 1];
    if (count == 0) return std::nullopt;
    slopes.emplace_back(sum, weight / count);
    slopes.emplace_back(sum + 1, -weight * totals_[sum] / (count * count));
    // Games of unequal length count as fewer.
    games = std::min(games, count * count / product(sum + 1, sum + 1));
    positions = std::min(positions, count);
  }
  if (games <= 1) return std::nullopt;
  double variance = 0;
  for (const auto& [i, first] : slopes) {
    for (const auto& [j, second] : slopes) variance += first * second * product(i, j);
  }
  variance = std::max(variance, 0.0) * games / (games - 1);
  const double t = boost::math::quantile(boost::math::students_t(std::max(games - 1, 1.0)), 0.975);

  const double middle = value(mean);
  const auto end = [&](double extreme, double sign) {
    const double shift = (extreme - middle) / ((whole_games ? games : positions) + 1);
    return middle + shift + sign * t * std::sqrt(variance + shift * shift);
  };
  const auto [least, most] = mean.range.value_or(std::pair{middle, middle});
  return std::pair{end(least, -1), end(most, 1)};
}

}  // namespace hunch

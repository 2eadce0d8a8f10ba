// Means over positions, with 95% intervals that hold down to two games.
//
// Positions of one game are not independent, so the variance comes from the games' own sums, with
// Student's t for as many games as there effectively are. A small sample may also have missed a
// rare value altogether. So each end of an interval is found as if one more position had the most
// extreme value on that side, which for a share of independent trials is close to Clopper and
// Pearson's interval.
#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace hunch {

/// A weighted sum of some quantities' means.
struct MeanOf {
  struct Term {
    size_t quantity;
    double weight;
  };

  std::vector<Term> terms;
  /// The least and the most that one position can have of it. Nothing if it has no rare values to
  /// fear, as when it is symmetric.
  std::optional<std::pair<double, double>> range = {};
};

class GameSums {
 public:
  explicit GameSums(size_t quantities)
      : totals_(2 * quantities), products_(totals_.size() * totals_.size()) {}

  /// For each quantity, its sum over a game's positions and then the number of those.
  void add(std::span<const double> game);

  /// NaN if a quantity has no position.
  double value(const MeanOf& mean) const;

  /// Nothing with fewer than two games. With `whole_games`, the value that may have been missed is
  /// a whole game's. It is not held within the range.
  std::optional<std::pair<double, double>> interval(const MeanOf& mean, bool whole_games) const;

 private:
  double product(size_t i, size_t j) const { return products_[i * totals_.size() + j]; }

  std::vector<double> totals_;
  std::vector<double> products_;  ///< Of each two of a game's numbers, added up over the games.
};

}  // namespace hunch

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "eval/measurement.h"
#include "report/chart.h"

namespace hunch {

/// Sums observations by subject and group, with 95% intervals from a bootstrap over games.
///
/// Each resample gives every game a Poisson weight as it goes by, so memory does not grow with the
/// games. All subjects share the weights, which makes their differences paired.
class Tally {
 public:
  void add_game(std::span<const Observation> observations);

  uint64_t positions(size_t subject, GroupId group) const;
  uint64_t games(size_t subject, GroupId group) const;

  /// Nothing if no position has a value for it. A single game gives no interval.
  std::optional<Estimate> estimate(size_t subject, GroupId group, const Figure& figure) const;
  /// Of `subject` less the first subject.
  std::optional<Estimate> difference(size_t subject, GroupId group, const Figure& figure) const;

 private:
  /// The real sample, then the resamples.
  static constexpr size_t kSamples = 1 + 1000;

  struct Cell {
    uint64_t positions = 0;
    uint64_t games = 0;
    /// For each column its sum and then its count, each for every sample.
    std::vector<double> totals;

    double value(const Figure& figure, size_t sample) const;
  };

  using Key = std::tuple<size_t, size_t, size_t>;

  const Cell* find(size_t subject, GroupId group) const;
  static std::optional<Estimate> summarize(const Cell& cell,
                                           const std::function<double(size_t)>& value_of);

  std::map<Key, Cell> cells_;
  uint64_t games_ = 0;
};

}  // namespace hunch

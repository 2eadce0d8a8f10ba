#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "eval/game_sums.h"
#include "eval/measurement.h"
#include "report/chart.h"

namespace hunch {

/// Sums observations by subject and group, in memory that does not grow with the games. Each
/// subject is summed together with the first, which makes their difference paired.
class Tally {
 public:
  /// No column is ever negative.
  Tally(size_t subjects, size_t columns, bool one_outcome_a_game = false);

  void add_game(std::span<const Observation> observations);

  uint64_t positions(size_t subject, GroupId group) const;
  uint64_t games(size_t subject, GroupId group) const;

  /// Nothing if no position has a value for it. A single game gives no interval, and that of a
  /// ratio may be open.
  std::optional<Estimate> estimate(size_t subject, GroupId group, const Figure& figure) const;
  /// Of `subject` less the first subject.
  std::optional<Estimate> difference(size_t subject, GroupId group, const Figure& figure) const;

 private:
  struct Cell {
    /// The subject's columns, and then the first subject's.
    GameSums sums;
    uint64_t positions = 0;
    uint64_t games = 0;
  };

  using Key = std::tuple<size_t, size_t, size_t>;

  const Cell* find(size_t subject, GroupId group) const;
  void note_values(std::span<const Observation> observations);
  /// The most that a position can have in a figure's column.
  double most_of(const Figure& figure, const Cell& cell) const;
  std::optional<Estimate> mean(const Cell& cell, const MeanOf& of) const;
  std::optional<Estimate> ratio(const Cell& cell, const MeanOf& above, const Figure& figure) const;

  size_t columns_;
  bool one_outcome_a_game_;
  std::map<Key, Cell> cells_;
  std::vector<double> largest_;  ///< By column.
  /// By column: the most that a subject has differed from the first at one position.
  std::vector<double> widest_gap_;
  /// By subject: whether it has ever had other numbers than the first.
  std::vector<bool> differs_;
  /// Whether any number has been other than 0 or 1, so that equal numbers are no accident.
  bool has_fractions_ = false;
};

}  // namespace hunch

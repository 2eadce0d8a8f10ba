// Puzzles with their real ratings, to fit and to measure the difficulty of a line with.
#pragma once

#include "data/selection/test_set.h"
#include "practice/difficulty.h"

namespace hunch {

struct RatedPuzzles {
  std::vector<std::vector<double>> traits;
  std::vector<double> ratings;
  std::vector<const TestGame*> puzzles;

  /// Those of `set` that have a rating. An Error if there are too few to correlate.
  RatedPuzzles(const DifficultyModels& models, const TestSet& set, int threads);

  /// The correlation with its 95% interval, the errors, and the same by band of the estimate.
  Json measure(const DifficultyFit& fit) const;
  /// A row for each, with its `estimated_rating`.
  std::vector<Json> rows(const DifficultyFit& fit) const;
};

}  // namespace hunch

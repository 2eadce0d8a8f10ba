#pragma once

#include <functional>

#include "data/selection/test_set.h"
#include "eval/tally.h"
#include "report/row_writer.h"

namespace hunch {

/// Runs `work` on each game, on many threads, and what it returns in the games' order. Shows
/// progress.
void for_each_game(const TestSet& set, int threads,
                   const std::function<Commit(const TestGame&)>& work);

/// Replays a game, stopping at each of its test positions.
void for_each_moment(const TestGame& game, const std::function<void(const Moment&)>& visit);

/// `dump`, if given, receives a row for each observation.
Tally run_measurement(const Measurement& measurement, const TestSet& set, int threads,
                      RowWriter* dump = nullptr);

/// An estimate of the share of the set's games that the model was trained on; 0 if there is no
/// sign of any, or no way to tell.
double training_overlap(const Predictor& predictor, const TestSet& set);

}  // namespace hunch

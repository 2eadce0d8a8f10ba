// The parts of `hunch bench`, shared with the comparison in bench/.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "model/model.h"
#include "predict/predictor.h"

namespace hunch {

/// The opening, middlegame and ending of a few fixed games, with their histories.
std::vector<Game> benchmark_games();

/// A 1500 at 3+2.
Context benchmark_context();

/// The median seconds that each task takes. They run in turn for `seconds` in all, so that a change
/// in the machine's load falls on all of them alike.
std::vector<double> time_in_turn(std::span<const std::function<void()>> tasks, double seconds);

/// A task that keeps one core's multiply-add units busy from registers.
struct PeakLoop {
  PeakLoop();

  std::function<void()> task;
  double operations;
};

/// The operations in one run of `model`'s graph on each of `games`, added up.
double benchmark_flops(const Model& model, std::span<const Game> games);

}  // namespace hunch

#pragma once

#include <functional>

#include "model/losses/objective.h"
#include "train/examples/examples.h"
#include "train/learning/metrics.h"

namespace hunch {

/// Gives the values of the graph's output with that index.
using OutputReader = std::function<std::span<const float>(size_t output)>;

/// The outputs of an objective's graph that add_slice_metrics() reads.
std::vector<size_t> measured_outputs(const Graph& graph);

/// Adds each loss and the accuracy of a slice that has been run through the objective's graph.
void add_slice_metrics(const Objective& objective, const Examples& slice,
                       const OutputReader& output, Metrics& metrics);

}  // namespace hunch

#pragma once

#include <ATen/core/Tensor.h>

#include <span>

#include "train/examples/examples.h"
#include "train/learning/metrics.h"

namespace hunch {

/// The weighted losses of every head that the graph has, summed over the positions. Each loss
/// and the accuracy also go into `metrics`.
at::Tensor total_loss(const Graph& graph, std::span<const at::Tensor> outputs,
                      const Examples& examples, const TrainConfig& config, Metrics& metrics);

}  // namespace hunch

#pragma once

#include <vector>

#include "graph/graph.h"
#include "train/config.h"

namespace hunch {

/// What muP multiplies the learning rates by, so that the best ones stay put as a model grows.
struct RateFactors {
  double blocks = 1;  ///< For the parameters inside the blocks.
  /// By parameter, where AdamW updates it; empty for all ones. Muon's step needs none.
  std::vector<double> adam = {};
};

/// By `model.base_depth` and `train.base_width`.
RateFactors mup_factors(const RunConfig& config, const Graph& graph);

}  // namespace hunch

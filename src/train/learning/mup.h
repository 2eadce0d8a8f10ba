#pragma once

#include <vector>

#include "graph/graph.h"
#include "train/config.h"

namespace hunch {

/// What multiplies the learning rates. muP's factors keep the best rates in place as a model grows.
struct RateFactors {
  double blocks = 1;  ///< For the parameters inside the blocks.
  /// By parameter, where AdamW updates it; empty for all ones. Muon's step needs none.
  std::vector<double> adam = {};
};

/// By `model.base_depth`, `train.base_width` and `train.table_rate`.
RateFactors mup_factors(const RunConfig& config, const Graph& graph);

}  // namespace hunch

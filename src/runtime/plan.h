#pragma once

#include <vector>

#include "model/tensor_file.h"
#include "runtime/step.h"

namespace hunch {

/// A graph made ready to run, once, when a model is loaded:
/// - what depends only on weights is computed, and matrices are packed;
/// - a norm that feeds only linear layers is folded into their weights;
/// - an activation and an addition after a linear layer are done as its result is stored;
/// - values that are never alive together share a buffer, which keeps a run within the cache.
struct Plan {
  Plan(const Graph& graph, const Tensors& weights, const Kernels& kernels);

  std::vector<Step> steps;
  /// By step: which buffer it writes.
  std::vector<size_t> buffers;
  size_t buffer_count = 0;
  /// By Value: the data of the constants that steps still read.
  std::vector<AlignedFloats> constants;
  /// For each of the graph's outputs, the value that holds it.
  std::vector<Value> outputs;
};

}  // namespace hunch

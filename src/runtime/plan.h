#pragma once

#include <vector>

#include "graph/tensor.h"
#include "runtime/program.h"
#include "util/os/system.h"

namespace hunch {

/// A program made ready to run, once, when a model is loaded:
/// - what depends only on weights is computed;
/// - matrices take in the gain and the bias of a folded norm, and are packed in the order of use;
/// - values that are never alive together share a buffer, which keeps a run within the cache.
struct Plan {
  Plan(const Graph& graph, const Tensors& tensors, const Kernels& kernels, Precision precision);

  Program program;
  /// By step: which buffer it writes.
  std::vector<size_t> buffers;
  size_t buffer_count = 0;
  /// By Value: the constants that steps read, and room for the rest.
  std::vector<Slot> slots;
  /// What the slots and the steps point into.
  LargeBlock weights;
};

}  // namespace hunch

#pragma once

#include <memory>

#include "graph/executor.h"
#include "graph/tensor.h"
#include "runtime/kernels/kernels.h"

namespace hunch {

struct RuntimeOptions {
  Precision precision = Precision::Fp32;
  /// That share each step in run_shared(), if the network is large enough to gain by it.
  int threads = 1;
  const Kernels* kernels = &default_kernels();
};

/// Hunch's own executor. Each thread has a workspace that grows to the largest batch it has seen;
/// from then on a run allocates nothing.
std::unique_ptr<Executor> make_runtime(Graph graph, const Tensors& weights,
                                       const RuntimeOptions& options = {});

/// How many positions to run at a time: enough to share the cost of each step between them, and few
/// enough for what they compute to stay in the cache.
size_t positions_per_run(const Graph& graph);

}  // namespace hunch

#pragma once

#include <memory>

#include "model/executor.h"
#include "model/tensor_file.h"
#include "runtime/kernels/kernels.h"

namespace hunch {

/// Hunch's own executor. Each thread has a workspace that grows to the largest batch it has seen;
/// from then on a run allocates nothing.
std::unique_ptr<Executor> make_runtime(Graph graph, const Tensors& weights,
                                       const Kernels& kernels = default_kernels());

}  // namespace hunch

#pragma once

#include <memory>

#include "graph/executor.h"
#include "graph/tensor.h"

namespace hunch {

/// Runs a graph on LibTorch without autograd, on the calling thread, in fp32 or in bf16.
std::unique_ptr<Executor> make_torch_executor(Graph graph, const Tensors& weights,
                                              bool bf16 = false);

}  // namespace hunch

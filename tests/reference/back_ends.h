#pragma once

#include "graph/executor.h"
#include "model/tensor_file.h"

namespace hunch {

/// Holds the runtime on every target, and ONNX Runtime on both forms of the export, to LibTorch.
void expect_parity(const Graph& graph, const Tensors& weights, const Batch& batch);

/// Holds the backward pass on every target to LibTorch's autograd. In gradient_test.cpp.
void expect_equal_gradients(const Graph& graph, const Tensors& weights, const Batch& batch);

}  // namespace hunch

#pragma once

#include <ATen/core/Generator.h>
#include <ATen/core/Tensor.h>

#include <optional>
#include <span>
#include <vector>

#include "graph/executor.h"
#include "graph/tensor.h"
#include "torch/inputs.h"

namespace hunch {

struct ForwardOptions {
  /// Of activations and matrix products. Parameters stay in fp32 and are cast as they are used.
  at::ScalarType dtype = at::kFloat;
  /// Turns dropout on.
  std::optional<at::Generator> dropout = {};
  /// LibTorch's own kernel, in place of two products and a softmax.
  bool fused_attention = false;
};

/// Runs a graph on LibTorch, under autograd if the parameters ask for it. `parameters` and the
/// result are in the graph's order. The outputs are fp32, on the parameters' device.
std::vector<at::Tensor> forward(const Graph& graph, std::span<const at::Tensor> parameters,
                                const TorchInputs& inputs, const ForwardOptions& options);
std::vector<at::Tensor> forward(const Graph& graph, std::span<const at::Tensor> parameters,
                                const Batch& batch, const ForwardOptions& options = {});

/// The part of a value that a batch of these sizes has.
at::Tensor without_padding(at::Tensor value, const Shape& shape, const Sizes& sizes);

at::Tensor to_torch(const Tensor& tensor);
Tensor from_torch(const at::Tensor& tensor);

/// The graph's parameters, in its order.
std::vector<at::Tensor> torch_parameters(const Graph& graph, const Tensors& weights,
                                         at::Device device = at::kCPU);
/// The same, with the matrices cast now rather than in every run.
std::vector<at::Tensor> play_parameters(const Graph& graph, const Tensors& weights,
                                        at::ScalarType dtype, at::Device device = at::kCPU);

/// Keeps LibTorch's work on the calling thread. Call it on every thread that uses LibTorch.
void use_one_torch_thread();

}  // namespace hunch

#pragma once

#include <string>
#include <utility>
#include <vector>

#include "graph/graph.h"
#include "model/tensor_file.h"

namespace hunch {

struct OnnxOptions {
  /// Use ONNX Runtime's own operation for attention, which other runtimes lack.
  bool fused = false;
  std::vector<std::pair<std::string, std::string>> metadata = {};
};

/// An ONNX file with the graph's outputs, and those of its inputs that it reads, under their names.
std::string to_onnx(const Graph& graph, const Tensors& weights, const OnnxOptions& options = {});

}  // namespace hunch

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "graph/graph.h"

namespace hunch {

struct Tensor {
  std::vector<int64_t> shape;
  std::vector<float> values;

  bool operator==(const Tensor&) const = default;
};

inline Tensor transposed(const Tensor& matrix) {
  const size_t height = matrix.shape[0];
  const size_t width = matrix.shape[1];
  Tensor result = {{matrix.shape[1], matrix.shape[0]}, matrix.values};
  for (size_t i = 0; i < matrix.values.size(); ++i)
    result.values[i % width * height + i / width] = matrix.values[i];
  return result;
}

using Tensors = std::map<std::string, Tensor>;

/// Each parameter's values depend on the seed and its name alone.
Tensors initial_weights(const Graph& graph, uint64_t seed);

/// An Error if the tensor is missing or of another shape.
const Tensor& weight_for(const Tensors& weights, const Parameter& parameter);

}  // namespace hunch

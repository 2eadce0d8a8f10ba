#pragma once

#include <cstdint>
#include <vector>

#include "graph/graph.h"

namespace hunch {

/// Of the matrix products. Everything else, the layers that read raw features, and the policy head
/// are always fp32.
enum class Precision : uint8_t { Fp32, Bf16, Int8 };

inline constexpr std::array<std::string_view, 3> kPrecisionNames = {"fp32", "bf16", "int8"};

/// The values of one graph input. Only the vector of the input's type is used.
struct Column {
  std::vector<float> floats;
  std::vector<int32_t> ints;
};

/// Encoded positions, with a column for each of a graph's inputs.
struct Batch {
  Sizes sizes;
  std::vector<Column> columns;

  /// Empties it and keeps its memory.
  void clear() {
    sizes = {};
    for (Column& column : columns) {
      column.floats.clear();
      column.ints.clear();
    }
  }
};

/// A vector for each of a graph's outputs.
using Outputs = std::vector<std::vector<float>>;

/// A graph with its weights, ready to run.
class Executor {
 public:
  virtual ~Executor() = default;

  virtual const Graph& graph() const = 0;

  /// Safe to call from many threads at once.
  virtual void run(const Batch& batch, Outputs& outputs) const = 0;

  /// The same, with the help of any threads that it was given and that are free.
  virtual void run_shared(const Batch& batch, Outputs& outputs) const { run(batch, outputs); }
};

}  // namespace hunch

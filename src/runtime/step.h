#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "graph/graph.h"
#include "runtime/aligned.h"
#include "runtime/kernels/kernels.h"

namespace hunch {

/// No value, where one is optional.
inline constexpr Value kNoValue = -1;

/// One kernel call: a node of the graph, with whatever was fused into it.
struct Step {
  Value node;
  Value result;  ///< The last of the fused nodes.
  /// What the step reads when it runs, apart from the three below. A Linear has only its input, and
  /// below fp32 not even that.
  std::vector<Value> operands;
  Precision precision = Precision::Fp32;

  /// In place of computing `node`, it makes its operand ready for products (see Narrowing), after
  /// the norm that `node` is if it `normalizes`. Its result is numbered after the graph's values.
  bool narrows = false;
  bool normalizes = false;

  // For a Linear. An Embed can have an addend too.
  const float* packed_weight = nullptr;
  const float* bias = nullptr;
  Activation activation = Activation::None;
  Value narrowed = kNoValue;
  Value factor = kNoValue;
  Value addend = kNoValue;
  /// For training in bf16: the narrowed result of a ReLU, if a later layer makes that anyway.
  Value narrowed_result = kNoValue;
};

/// Where a value lies during a run.
struct Slot {
  const float* floats = nullptr;
  const int32_t* ints = nullptr;
};

/// Points the inputs among `values` at the batch's columns. An Error if those do not fit the graph.
void bind_inputs(const Graph& graph, const Batch& batch, std::span<Slot> values);

/// One of the threads that run a step together.
struct Share {
  size_t index = 0;
  size_t count = 1;

  /// Its part of `total` things starts here, and ends where the next one's starts.
  size_t begin(size_t total) const { return total * index / count; }
  size_t end(size_t total) const { return total * (index + 1) / count; }
};

/// A step's operands, as the kernels take them.
class StepView {
 public:
  /// `values` is indexed by Value.
  StepView(const Graph& whole, const Step& viewed, Sizes given, std::span<const Slot> slots)
      : graph(whole),
        step(viewed),
        node(graph.node(step.node)),
        sizes(given),
        values(slots),
        width(node.shape.back().at(sizes)),
        rows(row_count(node.shape, sizes)),
        count(rows * width) {}

  /// The floats that the step writes, and those it needs besides.
  size_t result_size() const;
  size_t scratch_size() const;

  const float* data(Value value) const {
    return value == kNoValue ? nullptr : values[value].floats;
  }
  /// Null for an optional operand that is not there.
  const float* floats(size_t operand) const {
    return operand < step.operands.size() ? data(step.operands[operand]) : nullptr;
  }
  const int32_t* ints(size_t operand) const { return values[step.operands[operand]].ints; }
  const Shape& shape(size_t operand) const { return graph.node(node.inputs[operand]).shape; }
  size_t dim(size_t operand, size_t axis) const { return shape(operand)[axis].at(sizes); }
  size_t last_dim(size_t operand) const { return shape(operand).back().at(sizes); }

  /// The product of the result's axes from `begin` up to `end`.
  size_t extent(size_t begin, size_t end) const {
    return element_count(std::span(node.shape).subspan(begin, end - begin), sizes);
  }

  /// The left side of a Linear's product, and its narrowed result or null.
  const float* input_words() const;
  const float* result_words() const;
  Norm norm() const { return {floats(0), rows, width, node.norm, node.scalar}; }
  // Of one position.
  Attention attention(size_t position, float* out, float* scratch) const;
  Sequence sequence(size_t position) const;
  Scan scan(size_t position) const;

  const Graph& graph;
  const Step& step;
  const Node& node;
  Sizes sizes;
  std::span<const Slot> values;
  size_t width;
  size_t rows;
  size_t count;
};

/// Calls visit(row, tap, neighbour) for each of the 3x3 taps of each row of some boards. A
/// neighbour that is off the board is nothing.
void for_each_neighbour(size_t rows, const auto& visit) {
  for (size_t row = 0; row < rows; ++row) {
    for (size_t tap = 0; tap < 9; ++tap) {
      const size_t rank = row / 8 % 8 + tap / 3 - 1;
      const size_t file = row % 8 + tap % 3 - 1;
      visit(row, tap,
            rank < 8 && file < 8 ? std::optional(row / 64 * 64 + rank * 8 + file) : std::nullopt);
    }
  }
}

/// Calls visit(begin, end) for the rows of each position's moves.
void for_each_owner(std::span<const int32_t> owners, const auto& visit) {
  for (size_t begin = 0; begin < owners.size();) {
    const size_t end =
        std::upper_bound(owners.begin() + begin, owners.end(), owners[begin]) - owners.begin();
    visit(begin, end);
    begin = end;
  }
}

/// Whether a node's result is its first operand, outside training.
inline bool is_view(const Node& node) {
  return node.op == Op::Reshape || node.op == Op::Detach || node.op == Op::Dropout;
}

/// `out` overlaps none of the operands. Products and attention are divided between the shares, and
/// the first share does all else.
void run_step(const StepView& step, const Kernels& kernels, float* out, float* scratch,
              Share share = {});

}  // namespace hunch

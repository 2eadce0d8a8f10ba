#pragma once

#include <vector>

#include "runtime/step.h"

namespace hunch {

/// The kernel calls that compute a graph, in order, without their weights.
/// - The input of linear layers is narrowed once, however many of them read it.
/// - An activation, a gate and an addition after a linear layer are done as its result is stored.
/// - A norm that feeds only linear layers becomes part of narrowing.
///
/// For `training` it fuses only what the backward pass can see through, and keeps dropout.
/// Otherwise it leaves out what is constant.
struct Program {
  Program(const Graph& graph, Precision precision, bool training);

  std::vector<Step> steps;
  /// The graph's values, and then the narrowed ones.
  size_t value_count;
  /// By Value: the value whose memory it is a view of, or itself.
  std::vector<Value> holders;
};

/// Whether a step's result depends on the weights alone.
inline bool is_constant(const Graph& graph, const Step& step) {
  return graph.node(step.narrows ? step.node : step.result).constant;
}

/// Calls visit(value) for all that a step reads.
void for_each_read(const Step& step, const auto& visit) {
  for (const Value operand : step.operands) visit(operand);
  for (const Value extra : {step.narrowed, step.factor, step.addend}) {
    if (extra != kNoValue) visit(extra);
  }
}

}  // namespace hunch

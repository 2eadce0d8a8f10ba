#include "runtime/lending.h"

#include <algorithm>

namespace hunch {
namespace {

/// Calls visit(value) for the floats that backward.cpp reads of a step.
void for_each_needed(const Graph& graph, const Step& step, const auto& visit) {
  if (step.narrows) return;
  switch (graph.node(step.node).op) {
    case Op::Add:
    case Op::Scale:
    case Op::Mean:
    case Op::Concat:
    case Op::Slice:
    case Op::Neighbours:
    case Op::Embed:
    case Op::Gather: break;
    case Op::Linear:
      visit(step.precision == Precision::Fp32 ? step.operands[0] : step.narrowed);
      if (step.activation != Activation::None)
        visit(step.narrowed_result == kNoValue ? step.result : step.narrowed_result);
      break;
    case Op::Norm:
    case Op::Activate:
    case Op::Multiply: std::ranges::for_each(step.operands, visit); break;
    default: std::ranges::for_each(step.operands, visit); visit(step.result);
  }
}

}  // namespace

std::vector<std::optional<size_t>> lend_buffers(const Graph& graph, const Program& program) {
  std::vector<bool> kept(program.value_count);
  std::vector<size_t> reads(program.value_count);
  for (const Output& output : graph.outputs()) kept[program.holders[output.value]] = true;
  for (const Step& step : program.steps) {
    if (is_constant(graph, step)) kept[step.result] = true;
    for_each_needed(graph, step, [&](Value value) { kept[value] = true; });
    for_each_read(step, [&](Value value) { ++reads[value]; });
  }
  std::vector<std::optional<size_t>> lent(program.value_count);
  std::vector<size_t> free;
  size_t count = 0;
  for (const Step& step : program.steps) {
    if (!kept[step.result]) {
      if (free.empty()) free.push_back(count++);
      lent[step.result] = free.back();
      free.pop_back();
    }
    for_each_read(step, [&](Value value) {
      if (--reads[value] == 0 && lent[value]) free.push_back(*lent[value]);
    });
  }
  return lent;
}

}  // namespace hunch

#include "runtime/program.h"

#include <algorithm>
#include <map>

namespace hunch {
namespace {

class Compiler {
 public:
  Compiler(const Graph& graph, Precision precision, bool training, Program& program)
      : graph_(graph),
        precision_(precision),
        training_(training),
        program_(program),
        readers_(graph.nodes().size()),
        is_output_(graph.nodes().size()),
        fused_(graph.nodes().size()) {
    for (Value value = 0; value < std::ssize(graph.nodes()); ++value) {
      const Node& node = graph.node(value);
      for (const Value operand : node.inputs) readers_[operand].push_back(value);
      program.holders.push_back(passes_through(node) ? holder(node.inputs[0]) : value);
    }
    for (const Output& output : graph.outputs()) is_output_[output.value] = true;
  }

  void build() {
    std::vector<Step> steps;
    for (Value value = 0; value < std::ssize(graph_.nodes()); ++value) {
      const Node& node = graph_.node(value);
      if (node.inputs.empty() || (node.constant && !training_) || passes_through(node) ||
          fused_[value] || is_folded_norm(value)) {
        continue;
      }
      steps.push_back(make_step(value));
    }
    // A fused step may need something that comes after its own node in the graph.
    std::ranges::sort(steps, {}, &Step::result);
    for (Step& step : steps) {
      if (graph_.node(step.node).op == Op::Linear) narrow_input(step);
      program_.steps.push_back(std::move(step));
    }
    for (Step& step : program_.steps) {
      if (!training_ || step.activation == Activation::None || step.precision != Precision::Bf16)
        continue;
      if (const auto words = narrowed_.find({step.result, step.precision});
          words != narrowed_.end())
        step.narrowed_result = words->second;
    }
  }

 private:
  bool passes_through(const Node& node) const {
    return is_view(node) && (!training_ || node.op != Op::Dropout);
  }

  Value holder(Value value) const { return program_.holders[value]; }

  bool is_folded_norm(Value value) const {
    const auto is_linear = [&](Value reader) { return graph_.node(reader).op == Op::Linear; };
    const Node& node = graph_.node(value);
    return node.op == Op::Norm && !training_ && !node.constant && !is_output_[value] &&
           std::ranges::all_of(readers_[value], is_linear);
  }

  bool stays_in_fp32(const Node& linear) const {
    // Narrowing so few values costs more than it saves.
    constexpr int64_t kLeastDepth = 16;
    return linear.precise || (linear.in_policy && !training_) ||
           graph_.width(linear.inputs[0]) < kLeastDepth;
  }

  Step make_step(Value value) {
    const Node& node = graph_.node(value);
    Step step{.node = value, .result = value, .operands = node.inputs, .precision = precision_};
    for (Value& operand : step.operands) operand = holder(operand);
    if (node.op == Op::Linear) {
      if (stays_in_fp32(node)) step.precision = Precision::Fp32;
      step.operands.resize(1);
      fuse_activation(step);
      if (!training_) fuse_operand(step, Op::Multiply, step.factor);
    }
    const bool copies_rows =
        node.op == Op::Embed || (node.op == Op::Gather && graph_.width(value) > 1);
    if ((node.op == Op::Linear || copies_rows) &&
        (!training_ || step.activation == Activation::None))
      fuse_operand(step, Op::Add, step.addend);
    return step;
  }

  /// The only node that reads `value`, if it has the operation `op` and is still free to be fused.
  std::optional<Value> sole_reader(Value value, Op op) const {
    if (is_output_[value] || readers_[value].size() != 1) return std::nullopt;
    const Value reader = readers_[value][0];
    return graph_.node(reader).op == op && !fused_[reader] ? std::optional(reader) : std::nullopt;
  }

  void fuse_activation(Step& step) {
    const auto next = sole_reader(step.result, Op::Activate);
    // Only a ReLU's slope can be told from its result.
    if (!next || (training_ && graph_.node(*next).activation != Activation::Relu)) return;
    step.activation = graph_.node(*next).activation;
    fused_[step.result = *next] = true;
  }

  void fuse_operand(Step& step, Op op, Value& other) {
    const auto next = sole_reader(step.result, op);
    if (!next) return;
    const std::vector<Value>& terms = graph_.node(*next).inputs;
    const Value partner = terms[0] == step.result ? terms[1] : terms[0];
    if (graph_.shape(terms[0]) != graph_.shape(terms[1])) return;
    other = holder(partner);
    fused_[step.result = *next] = true;
  }

  void narrow_input(Step& step) {
    const Value x = graph_.node(step.node).inputs[0];
    const bool normalizes = is_folded_norm(x);
    if (!normalizes && step.precision == Precision::Fp32) return;
    const Value source = holder(normalizes ? graph_.node(x).inputs[0] : x);
    const auto [place, is_new] = narrowed_.try_emplace({x, step.precision}, program_.value_count);
    if (is_new) {
      program_.steps.push_back({.node = x,
                                .result = static_cast<Value>(program_.value_count++),
                                .operands = {source},
                                .precision = step.precision,
                                .narrows = true,
                                .normalizes = normalizes});
    }
    step.narrowed = place->second;
    step.operands = {source};
    if (step.precision != Precision::Fp32) step.operands.clear();
  }

  const Graph& graph_;
  Precision precision_;
  bool training_;
  Program& program_;
  std::vector<std::vector<Value>> readers_;
  std::vector<bool> is_output_;
  std::vector<bool> fused_;  ///< Computed by an earlier node's step.
  std::map<std::pair<Value, Precision>, Value> narrowed_;
};

}  // namespace

Program::Program(const Graph& graph, Precision precision, bool training)
    : value_count(graph.nodes().size()) {
  Compiler(graph, precision, training, *this).build();
}

}  // namespace hunch

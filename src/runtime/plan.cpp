#include "runtime/plan.h"

#include <algorithm>
#include <numeric>

#include "model/model.h"

namespace hunch {
namespace {

bool is_view(const Node& node) {
  return node.op == Op::Reshape || node.op == Op::Detach || node.op == Op::Dropout;
}

class Planner {
 public:
  Planner(const Graph& graph, const Kernels& kernels, Plan& plan)
      : graph_(graph),
        kernels_(kernels),
        plan_(plan),
        size_(graph.nodes().size()),
        readers_(size_),
        is_output_(size_),
        fused_(size_),
        data_(size_) {
    for (Value value = 0; value < std::ssize(graph.nodes()); ++value) {
      for (const Value operand : graph.node(value).inputs) readers_[operand].push_back(value);
    }
    for (const Output& output : graph.outputs()) {
      is_output_[output.value] = true;
      plan.outputs.push_back(holder(output.value));
    }
    plan.constants.resize(size_);
  }

  void build(const Tensors& weights) {
    for (Value value = 0; value < std::ssize(graph_.nodes()); ++value) {
      if (graph_.node(value).constant) fold(value, weights);
    }
    for (Value value = 0; value < std::ssize(graph_.nodes()); ++value) {
      const Node& node = graph_.node(value);
      if (node.constant || node.op == Op::Input || is_view(node) || fused_[value]) continue;
      plan_.steps.push_back(make_step(value));
    }
    // A fused addition may need something that comes after its linear layer in the graph.
    std::ranges::sort(plan_.steps, {}, &Step::result);
    assign_buffers();
  }

 private:
  /// The value whose memory `value` is a view of.
  Value holder(Value value) const {
    while (is_view(graph_.node(value))) value = graph_.node(value).inputs[0];
    return value;
  }

  void fold(Value value, const Tensors& weights) {
    const Node& node = graph_.node(value);
    if (node.op == Op::Indices) {
      data_[value].ints = node.indices.data();
    } else if (node.op == Op::Parameter) {
      data_[value].floats = weight_for(weights, graph_.parameters()[node.index]).values.data();
    } else if (!is_view(node)) {
      const Step step = make_step(value);
      AlignedFloats scratch(scratch_size(graph_, step, {}));
      AlignedFloats& result = folded_.emplace_back(result_size(graph_, step, {}));
      run_step(graph_, step, kernels_, {}, data_, result.data(), scratch.data());
      data_[value].floats = result.data();
    }
  }

  bool folds_into_linears(Value value) const {
    const auto is_linear = [&](Value reader) { return graph_.node(reader).op == Op::Linear; };
    const Node& node = graph_.node(value);
    return node.op == Op::Norm && !node.constant && !is_output_[value] &&
           std::ranges::all_of(readers_[value], is_linear);
  }

  Step make_step(Value value) {
    const Node& node = graph_.node(value);
    Step step{.node = value, .result = value, .operands = node.inputs};
    if (node.op == Op::Linear) {
      pack_linear(step);
      if (!node.constant) fuse_followers(step);
    } else if (folds_into_linears(value)) {
      step.scales_only = true;
      step.operands.resize(1);
    }
    for (Value& operand : step.operands) operand = holder(operand);
    return step;
  }

  /// The constant that is `node`'s operand number `index`, or null if it has none.
  const float* constant(const Node& node, size_t index) const {
    return index < node.inputs.size() ? data_[holder(node.inputs[index])].floats : nullptr;
  }

  void pack_linear(Step& step) const {
    const Node& node = graph_.node(step.node);
    const Value x = node.inputs[0];
    const size_t in = graph_.width(x);
    const size_t out = graph_.width(step.node);
    std::vector<float> weight(constant(node, 1), constant(node, 1) + out * in);
    if (const float* bias = constant(node, 2)) step.bias.assign(bias, bias + out);
    step.operands = {x};
    if (folds_into_linears(x)) {
      step.bias.resize(out);
      for (size_t row = 0; row < out; ++row) {
        fold_norm(graph_.node(x), std::span(weight).subspan(row * in, in), step.bias[row]);
      }
      step.operands = {graph_.node(x).inputs[0], x};
      step.scaled = true;
    }
    step.packed_weight.resize(packed_size(in, out));
    kernels_.pack(weight.data(), in, out, 1, in, step.packed_weight.data());
  }

  /// w . (gain * (x - mean) * scale + bias) is scale * (w' . x) + w . bias, where w' is w * gain
  /// less its own mean. So only the scale is left to find at run time.
  void fold_norm(const Node& norm, std::span<float> weights, float& bias) const {
    if (const float* shift = constant(norm, 2)) {
      bias += static_cast<float>(std::inner_product(weights.begin(), weights.end(), shift, 0.0));
    }
    if (const float* gain = constant(norm, 1)) {
      for (size_t i = 0; i < weights.size(); ++i) weights[i] *= gain[i];
    }
    if (norm.norm == NormKind::Layer) {
      const double mean = std::accumulate(weights.begin(), weights.end(), 0.0) /
                          static_cast<double>(weights.size());
      for (float& weight : weights) weight -= static_cast<float>(mean);
    }
  }

  /// The only node that reads `value`, if it has the operation `op` and is still free to be fused.
  std::optional<Value> sole_reader(Value value, Op op) const {
    if (is_output_[value] || readers_[value].size() != 1) return std::nullopt;
    const Value reader = readers_[value][0];
    return graph_.node(reader).op == op && !fused_[reader] ? std::optional(reader) : std::nullopt;
  }

  void fuse_followers(Step& step) {
    if (const auto activation = sole_reader(step.result, Op::Activate)) {
      step.activation = graph_.node(*activation).activation;
      fused_[step.result = *activation] = true;
    }
    if (const auto sum = sole_reader(step.result, Op::Add)) {
      const std::vector<Value>& terms = graph_.node(*sum).inputs;
      if (graph_.shape(terms[0]) != graph_.shape(terms[1])) return;
      step.operands.push_back(terms[0] == step.result ? terms[1] : terms[0]);
      step.adds = true;
      fused_[step.result = *sum] = true;
    }
  }

  void assign_buffers() {
    std::vector<size_t> reads(size_);
    for (const Step& step : plan_.steps) {
      for (const Value operand : step.operands) ++reads[operand];
    }
    for (const Value output : plan_.outputs) ++reads[output];
    for (Value value = 0; value < std::ssize(reads); ++value) {
      const float* data = data_[value].floats;
      if (reads[value] > 0 && data != nullptr)
        plan_.constants[value].assign(data, data + element_count(graph_.shape(value)));
    }

    std::vector<std::optional<size_t>> buffer_of(size_);
    std::vector<size_t> free;
    for (const Step& step : plan_.steps) {
      if (free.empty()) free.push_back(plan_.buffer_count++);
      buffer_of[step.result] = plan_.buffers.emplace_back(free.back());
      free.pop_back();
      for (const Value operand : step.operands) {
        if (--reads[operand] == 0 && buffer_of[operand]) free.push_back(*buffer_of[operand]);
      }
    }
  }

  const Graph& graph_;
  const Kernels& kernels_;
  Plan& plan_;
  size_t size_;
  std::vector<std::vector<Value>> readers_;
  std::vector<bool> is_output_;
  std::vector<bool> fused_;  ///< Computed by an earlier node's step.
  std::vector<Slot> data_;   ///< Of constants.
  std::vector<AlignedFloats> folded_;
};

}  // namespace

Plan::Plan(const Graph& graph, const Tensors& weights, const Kernels& kernels) {
  Planner(graph, kernels, *this).build(weights);
}

}  // namespace hunch

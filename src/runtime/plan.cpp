#include "runtime/plan.h"

#include <algorithm>
#include <deque>
#include <map>
#include <numeric>
#include <utility>

namespace hunch {
namespace {

class Planner {
 public:
  Planner(const Graph& graph, const Kernels& kernels, Plan& plan)
      : graph_(graph),
        kernels_(kernels),
        plan_(plan),
        steps_(plan.program.steps),
        data_(plan.program.value_count),
        reads_(plan.program.value_count) {
    for (const Step& step : steps_) for_each_read(step, [&](Value value) { ++reads_[value]; });
    for (const Output& output : graph.outputs()) ++reads_[plan.program.holders[output.value]];
  }

  void build(const Tensors& weights) {
    for (Value value = 0; value < std::ssize(graph_.nodes()); ++value) {
      if (graph_.node(value).constant) fold(value, weights);
    }
    plan_.slots.resize(data_.size());
    // Once to find the size, and once to fill it.
    lay_out_weights(nullptr);
    plan_.weights = LargeBlock(std::exchange(used_, 0) * sizeof(float));
    lay_out_weights(static_cast<float*>(plan_.weights.data()));
    assign_buffers();
  }

 private:
  void fold(Value value, const Tensors& weights) {
    const Node& node = graph_.node(value);
    if (node.op == Op::Indices) {
      data_[value].ints = node.indices.data();
    } else if (node.op == Op::Parameter) {
      data_[value].floats = weight_for(weights, graph_.parameters()[node.index]).values.data();
    } else if (is_view(node)) {
      data_[value] = data_[node.inputs[0]];
    } else {
      Step step = {value, value, node.inputs};
      AlignedFloats packed;
      if (node.op == Op::Linear) {
        packed.resize(linear_size(step));
        pack_linear(step, packed.data());
      }
      const StepView view(graph_, step, {}, data_);
      AlignedFloats scratch(view.scratch_size());
      AlignedFloats& result = folded_.emplace_back(view.result_size());
      run_step(view, kernels_, result.data(), scratch.data());
      data_[value].floats = result.data();
    }
  }

  /// The constant that is `node`'s operand number `index`, or null if it has none.
  const float* constant(const Node& node, size_t index) const {
    return index < node.inputs.size() ? data_[node.inputs[index]].floats : nullptr;
  }

  /// The norm that a Linear takes into its weights, if any.
  const Node* folded_norm(const Step& step) const {
    const auto narrowing = std::ranges::find(steps_, step.narrowed, &Step::result);
    return narrowing != steps_.end() && narrowing->normalizes ? &graph_.node(narrowing->node)
                                                              : nullptr;
  }

  void lay_out_weights(float* memory) {
    const auto take = [&](size_t count) {
      const size_t at = std::exchange(used_, used_ + padded(count));
      return memory == nullptr ? nullptr : memory + at;
    };
    // A block that is run again reads the same packed weights again.
    std::map<std::pair<Precision, std::vector<Value>>, const Step*> packed;
    for (Step& step : steps_) {
      if (step.narrows || graph_.node(step.node).op != Op::Linear) continue;
      const std::vector<Value>& inputs = graph_.node(step.node).inputs;
      std::vector<Value> key(inputs.begin() + 1, inputs.end());
      if (const Node* norm = folded_norm(step)) {
        key.push_back(-1 - static_cast<int>(norm->norm));
        key.insert(key.end(), norm->inputs.begin() + 1, norm->inputs.end());
      }
      const auto [first, is_new] = packed.try_emplace({step.precision, key}, &step);
      if (!is_new) {
        step.packed_weight = first->second->packed_weight;
        step.bias = first->second->bias;
      } else if (float* place = take(linear_size(step))) {
        pack_linear(step, place);
      }
    }
    for (Value value = 0; value < std::ssize(graph_.nodes()); ++value) {
      plan_.slots[value].ints = data_[value].ints;
      if (reads_[value] == 0 || data_[value].floats == nullptr) continue;
      const size_t count = element_count(graph_.shape(value));
      if (float* place = take(count)) {
        std::copy_n(data_[value].floats, count, place);
        plan_.slots[value].floats = place;
      }
    }
  }

  /// The packed matrix, and then the bias.
  size_t linear_size(const Step& step) const {
    const size_t out = graph_.width(step.node);
    return packed_size(graph_.width(graph_.node(step.node).inputs[0]), out, step.precision) + out;
  }

  void pack_linear(Step& step, float* place) const {
    const Node& node = graph_.node(step.node);
    const size_t in = graph_.width(node.inputs[0]);
    const size_t out = graph_.width(step.node);
    float* bias = place + linear_size(step) - out;
    std::fill_n(bias, out, 0.0F);
    if (const float* given = constant(node, 2)) step.bias = std::copy_n(given, out, bias) - out;
    const float* matrix = constant(node, 1);
    std::vector<float> changed;
    if (const Node* norm = folded_norm(step)) {
      changed.assign(matrix, matrix + out * in);
      for (size_t row = 0; row < out; ++row)
        fold_norm(*norm, std::span(changed).subspan(row * in, in), bias[row]);
      matrix = changed.data();
      if (constant(*norm, 2) != nullptr) step.bias = bias;
    }
    kernels_.pack({matrix, in, out, 1, in}, step.precision, place);
    step.packed_weight = place;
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

  void assign_buffers() {
    std::vector<std::optional<size_t>> buffer_of(data_.size());
    std::vector<size_t> free;
    for (const Step& step : steps_) {
      if (free.empty()) free.push_back(plan_.buffer_count++);
      buffer_of[step.result] = plan_.buffers.emplace_back(free.back());
      free.pop_back();
      for_each_read(step, [&](Value value) {
        if (--reads_[value] == 0 && buffer_of[value]) free.push_back(*buffer_of[value]);
      });
    }
  }

  const Graph& graph_;
  const Kernels& kernels_;
  Plan& plan_;
  std::vector<Step>& steps_;
  std::vector<Slot> data_;  ///< Of constants.
  std::deque<AlignedFloats> folded_;
  std::vector<size_t> reads_;
  size_t used_ = 0;
};

}  // namespace

Plan::Plan(const Graph& graph, const Tensors& tensors, const Kernels& kernels, Precision precision)
    : program(graph, precision, false) {
  Planner(graph, kernels, *this).build(tensors);
}

}  // namespace hunch

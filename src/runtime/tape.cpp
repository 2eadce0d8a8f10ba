// The plan and the forward pass. backward.cpp has the other.
#include "runtime/tape.h"

#include <algorithm>
#include <utility>

#include "runtime/lending.h"
#include "util/error.h"

namespace hunch {
namespace {

/// A dropout keeps its mask behind its result.
size_t kept_size(const StepView& view) {
  return padded(view.result_size()) * (view.node.op == Op::Dropout && !view.step.narrows ? 2 : 1);
}

void drop_out(const StepView& view, const Kernels& kernels, Random* random, float* out) {
  float* mask = out + padded(view.count);
  const float kept = 1 - view.node.scalar;
  const auto limit = static_cast<uint32_t>(65536 * kept);
  std::fill_n(mask, view.count, 1.0F);
  for (size_t i = 0; random != nullptr && i < view.count; i += 4) {
    const uint64_t bits = random->next();
    for (size_t part = 0; part < 4; ++part)
      mask[i + part] = static_cast<float>((bits >> 16 * part & 0xFFFF) < limit) / kept;
  }
  kernels.multiply(view.floats(0), mask, 1, view.count, out);
}

}  // namespace

TrainingPlan::TrainingPlan(const Graph& graph, Precision precision, const std::vector<bool>& frozen,
                           const Kernels& kernels)
    : graph_(graph),
      kernels_(kernels),
      program_(graph, precision, true),
      lent_(lend_buffers(graph, program_)),
      constants_(program_.value_count),
      backward_weights_(program_.steps.size()) {
  for (const Node& node : graph.nodes()) {
    constants_[learns_.size()].ints = node.indices.data();
    const auto learns = [&](Value operand) { return learns_[operand]; };
    learns_.push_back(node.op == Op::Parameter
                          ? !frozen[node.index]
                          : node.op != Op::Detach && std::ranges::any_of(node.inputs, learns));
  }
  for (size_t i = 0; i < program_.steps.size(); ++i) {
    Step& step = program_.steps[i];
    const Node& node = graph.node(step.node);
    if (step.narrows || node.op != Op::Linear) continue;
    const auto is_parameter = [&](Value operand) {
      return graph.node(operand).op == Op::Parameter;
    };
    if (!std::all_of(node.inputs.begin() + 1, node.inputs.end(), is_parameter))
      fail("a linear layer whose weights are computed needs train.backend = 'libtorch'");
    const size_t parameter = graph.node(node.inputs[1]).index;
    auto packing = std::ranges::find_if(packings_, [&](const Packing& known) {
      return known.parameter == parameter && known.precision == step.precision;
    });
    if (packing == packings_.end()) {
      const size_t in = graph.width(node.inputs[0]);
      const size_t out = graph.width(step.node);
      packings_.push_back({parameter, step.precision,
                           AlignedFloats(packed_size(in, out, step.precision)),
                           AlignedFloats(packed_size(out, in, step.precision))});
      packing = packings_.end() - 1;
    }
    step.packed_weight = packing->forward.data();
    backward_weights_[i] = packing->backward.data();
  }
}

void TrainingPlan::load(size_t parameter, const float* values) {
  const auto is_it = [&](const Node& node) {
    return node.op == Op::Parameter && std::cmp_equal(node.index, parameter);
  };
  const auto value =
      static_cast<Value>(std::ranges::find_if(graph_.nodes(), is_it) - graph_.nodes().begin());
  constants_[value].floats = values;
  for (Step& step : program_.steps) {
    const Node& node = graph_.node(step.node);
    if (!step.narrows && node.op == Op::Linear && node.inputs.size() > 2 && node.inputs[2] == value)
      step.bias = values;
  }
  for (Packing& packing : packings_) {
    if (packing.parameter != parameter) continue;
    const size_t out = graph_.node(value).shape[0].size;
    const size_t in = graph_.width(value);
    kernels_.pack({values, in, out, 1, in}, packing.precision, packing.forward.data());
    kernels_.pack({values, out, in, in, 1}, packing.precision, packing.backward.data());
  }
}

size_t TrainingPlan::memory_for(const Graph& graph, const Sizes& sizes) {
  size_t total = 0;
  for (const Step& step : Program(graph, Precision::Fp32, true).steps)
    total += kept_size({graph, step, sizes, {}});
  return total;
}

void Tape::start(const TrainingPlan& plan) {
  plan_ = &plan;
  sizes_ = {};
  values_ = plan.constants_;
  run_steps(true, constant_memory_, nullptr);
  constant_sums_.resize(plan.graph_.nodes().size());
  for (const Step& step : plan.program_.steps) {
    if (!step.narrows && is_constant(plan.graph_, step))
      constant_sums_[step.result].assign(element_count(plan.graph_.shape(step.result)), 0);
  }
}

void Tape::forward(const Batch& batch, std::optional<uint64_t> dropout_seed) {
  sizes_ = batch.sizes;
  bind_inputs(plan_->graph_, batch, values_);
  Random random(dropout_seed.value_or(0));
  run_steps(false, memory_, dropout_seed ? &random : nullptr);
}

void Tape::run_steps(bool constant, AlignedFloats& memory, Random* dropout) {
  const TrainingPlan& plan = *plan_;
  const auto for_each_step = [&](const auto& visit) {
    for (const Step& step : plan.program_.steps) {
      if (is_constant(plan.graph_, step) == constant)
        visit(StepView(plan.graph_, step, sizes_, values_), plan.lent_[step.result]);
    }
  };
  size_t total = 0;
  for_each_step([&](const StepView& view, std::optional<size_t> buffer) {
    make_room(scratch_, view.scratch_size());
    if (buffer) {
      if (buffers_.size() == *buffer) buffers_.emplace_back();
      make_room(buffers_[*buffer], kept_size(view));
    } else {
      total += kept_size(view);
    }
  });
  make_room(memory, total);

  float* kept = memory.data();
  for_each_step([&](const StepView& view, std::optional<size_t> buffer) {
    float* out = buffer ? buffers_[*buffer].data() : std::exchange(kept, kept + kept_size(view));
    if (view.node.op == Op::Dropout && !view.step.narrows) {
      drop_out(view, plan.kernels_, dropout, out);
    } else {
      run_step(view, plan.kernels_, out, scratch_.data());
    }
    values_[view.step.result].floats = out;
  });
}

std::span<const float> Tape::output(size_t index) const {
  const Value value = plan_->graph_.outputs()[index].value;
  return {values_[plan_->program_.holders[value]].floats,
          static_cast<size_t>(element_count(plan_->graph_.node(value).shape, sizes_))};
}

}  // namespace hunch

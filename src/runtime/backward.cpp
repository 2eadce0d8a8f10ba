// A tape's backward pass: for each step, from the last, the gradient by its operands.
#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/loss_steps.h"
#include "runtime/piece_attention.h"
#include "runtime/tape.h"

namespace hunch {

class Tape::Pass {
 public:
  Pass(Tape& tape, std::span<float* const> d_parameters)
      : tape_(tape),
        plan_(*tape.plan_),
        graph_(plan_.graph_),
        kernels_(plan_.kernels_),
        d_parameters_(d_parameters),
        gradients_(graph_.nodes().size()) {
    for (AlignedFloats& buffer : tape.buffers_) free_.push_back(&buffer);
  }

  void run(std::span<const float* const> d_outputs) {
    for (size_t i = 0; i < d_outputs.size(); ++i) {
      const Value value = graph_.outputs()[i].value;
      if (d_outputs[i] != nullptr && plan_.learns_[value])
        give(value, copy_of(d_outputs[i], size_of(value)));
    }
    const std::vector<Step>& steps = plan_.program_.steps;
    for (size_t i = steps.size(); i-- > 0;) {
      if (!steps[i].narrows && gradients_[steps[i].result] != nullptr)
        go_back(i, std::exchange(gradients_[steps[i].result], nullptr));
    }
  }

  void run_constants() {
    const std::vector<Step>& steps = plan_.program_.steps;
    for (size_t i = steps.size(); i-- > 0;) {
      const Value result = steps[i].result;
      if (!steps[i].narrows && is_constant(graph_, steps[i]) && plan_.learns_[result])
        go_back(i, copy_of(existing(result), size_of(result)));
    }
  }

 private:
  using Buffer = AlignedFloats*;

  /// Takes over `d`, the gradient by the result of step number `index`.
  void go_back(size_t index, Buffer d) {
    const StepView view(graph_, plan_.program_.steps[index], tape_.sizes_, tape_.values_);
    differentiate(view, plan_.backward_weights_[index], d);
    if (const Value addend = fused_addend(view.step); addend != kNoValue && plan_.learns_[addend]) {
      give(addend, d);
    } else if (d != nullptr) {
      free_.push_back(d);
    }
  }

  size_t size_of(Value value) const {
    return element_count(graph_.node(value).shape, tape_.sizes_);
  }
  bool learns(const StepView& s, size_t operand) const {
    return operand < s.node.inputs.size() && plan_.learns_[s.node.inputs[operand]];
  }

  /// As the graph names it, which may be through a Detach that the step's own addend skips.
  Value fused_addend(const Step& step) const {
    if (step.addend == kNoValue) return kNoValue;
    const std::vector<Value>& terms = graph_.node(step.result).inputs;
    return terms[0] == step.node ? terms[1] : terms[0];
  }

  /// The latest to be freed, which is the likeliest to be in the cache.
  Buffer take(size_t count) {
    if (free_.empty()) free_.push_back(&tape_.buffers_.emplace_back());
    Buffer buffer = free_.back();
    free_.pop_back();
    make_room(*buffer, count);
    return buffer;
  }

  Buffer copy_of(const float* values, size_t count) {
    Buffer buffer = take(count);
    std::copy_n(values, count, buffer->data());
    return buffer;
  }

  float* scratch(size_t count) {
    make_room(tape_.scratch_, count);
    return tape_.scratch_.data();
  }

  /// Where a value's gradient is, if it has one yet. A constant always has.
  float* existing(Value value) const {
    value = plan_.program_.holders[value];
    if (graph_.node(value).op == Op::Parameter) return d_parameters_[graph_.node(value).index];
    if (graph_.node(value).constant) return tape_.constant_sums_[value].data();
    return gradients_[value] == nullptr ? nullptr : gradients_[value]->data();
  }

  /// Adds `buffer` to a value's gradient, and takes it over.
  void give(Value value, Buffer buffer) {
    if (float* sum = existing(value)) {
      kernels_.add(sum, buffer->data(), 1, size_of(value), sum);
      free_.push_back(buffer);
    } else {
      gradients_[plan_.program_.holders[value]] = buffer;
    }
  }

  /// An operand's gradient, to be overwritten if `is_new` and else added to.
  float* target(const StepView& s, size_t operand, bool& is_new) {
    const Value value = s.node.inputs[operand];
    is_new = existing(value) == nullptr;
    if (is_new) give(value, take(size_of(value)));
    return existing(value);
  }

  /// An operand's gradient, to be added to. Null if it is of no use.
  float* sum_for(const StepView& s, size_t operand) {
    if (!learns(s, operand)) return nullptr;
    bool is_new = false;
    float* sum = target(s, operand, is_new);
    if (is_new) std::fill_n(sum, size_of(s.node.inputs[operand]), 0.0F);
    return sum;
  }

  /// Hands `d` on to the first operand.
  void pass_on(const StepView& s, Buffer& d) {
    if (learns(s, 0)) give(s.node.inputs[0], std::exchange(d, nullptr));
  }

  /// `d` is the gradient by the step's result. A case that takes it over leaves it null.
  void differentiate(const StepView& s, const float* backward_weight, Buffer& buffer) {
    float* d = buffer->data();
    switch (s.node.op) {
      case Op::Linear: linear(s, backward_weight, d); break;
      case Op::MatMul: matmul(s, d); break;
      case Op::Norm: norm(s, d); break;
      case Op::Attention: attention(s, d); break;
      case Op::PieceAttention: piece_attention(s, d); break;
      case Op::Activate:
        kernels_.gradient.activation(s.floats(0), s.count, s.node.activation, d);
        pass_on(s, buffer);
        break;
      case Op::Add:
      case Op::Multiply:
        combine(s, d);
        pass_on(s, buffer);
        break;
      case Op::Scale:
        kernels_.multiply(d, &s.node.scalar, s.count, 1, d);
        pass_on(s, buffer);
        break;
      case Op::Dropout:
        kernels_.multiply(d, s.data(s.step.result) + padded(s.count), 1, s.count, d);
        pass_on(s, buffer);
        break;
      case Op::Embed:
      case Op::Gather:
        if (float* table = sum_for(s, 0))
          kernels_.gradient.embed(d, s.width, s.ints(1), s.rows,
                                  s.node.op == Op::Embed ? s.last_dim(1) : 1, table);
        break;
      case Op::Mean: mean(s, d); break;
      case Op::Concat: concat(s, d); break;
      case Op::Slice: slice(s, d); break;
      case Op::MoveLogSoftmax:
        move_log_softmax(s, d);
        pass_on(s, buffer);
        break;
      case Op::Neighbours: neighbours(s, d); break;
      case Op::CausalConvolution: causal_convolution(s, d); break;
      case Op::Scan: scan(s, d); break;
      case Op::LogSoftmax:
      case Op::Sum:
      case Op::Clamp:
      case Op::Exp:
      case Op::LogBeta: differentiate_loss_step(s, d, sum_for(s, 0)); break;
      // These have no steps.
      case Op::Input:
      case Op::Parameter:
      case Op::Indices:
      case Op::Reshape:
      case Op::Detach: break;
    }
  }

  void linear(const StepView& s, const float* weight, float* d) {
    const size_t in = s.last_dim(0);
    bool is_new = false;
    float* d_x = learns(s, 0) ? target(s, 0, is_new) : nullptr;
    kernels_.gradient.linear(
        {.rows = s.rows,
         .in = in,
         .out = s.width,
         .precision = s.step.precision,
         .x = s.input_words(),
         .packed_weight = weight,
         .relu_result = s.step.activation == Activation::Relu && s.result_words() == nullptr
                            ? s.data(s.step.result)
                            : nullptr,
         .relu_words = s.result_words(),
         .d_out = d,
         .d_weight = sum_for(s, 1),
         .d_bias = sum_for(s, 2),
         .d_x = d_x,
         .accumulates = !is_new,
         .scratch = scratch(linear_gradient_scratch(s.rows, in, s.width))});
  }

  void matmul(const StepView& s, const float* d) {
    const size_t rows = s.dim(0, 1);
    const size_t depth = s.dim(0, 2);
    const bool transposed = s.node.transposed;
    float* d_a = sum_for(s, 0);
    float* d_b = sum_for(s, 1);
    float* room = scratch(packed_size(std::max(rows, s.width), depth) + packed_size(rows, s.width));
    for (size_t i = 0; i < s.dim(0, 0); ++i, d += rows * s.width) {
      const float* a = s.floats(0) + i * rows * depth;
      const size_t b = i * depth * s.width;
      if (d_a != nullptr) {
        float* out = d_a + i * rows * depth;
        kernels_.pack(
            {s.floats(1) + b, s.width, depth, transposed ? depth : 1, transposed ? 1 : s.width},
            Precision::Fp32, room);
        kernels_.product({.a = d,
                          .a_stride = s.width,
                          .packed_b = room,
                          .rows = rows,
                          .depth = s.width,
                          .columns = depth,
                          .out = out,
                          .out_stride = depth,
                          .addend = out});
      }
      if (d_b == nullptr) continue;
      kernels_.gradient.add_outer_products(transposed ? d : a, transposed ? a : d, rows,
                                           transposed ? s.width : depth,
                                           transposed ? depth : s.width, d_b + b, room);
    }
  }

  void norm(const StepView& s, float* d) {
    bool is_new = true;
    float* d_x = learns(s, 0) ? target(s, 0, is_new) : d;
    kernels_.gradient.norm(s.norm(), s.floats(1), d, !is_new, d_x, sum_for(s, 1), sum_for(s, 2));
  }

  void attention(const StepView& s, const float* d) {
    const std::array parts = {take(s.count), take(size_of(s.node.inputs[1])),
                              take(size_of(s.node.inputs[2]))};
    float* d_bias = sum_for(s, 3);
    for (size_t i = 0; i < s.dim(0, 0); ++i) {
      const Attention a = s.attention(i, nullptr, scratch(s.scratch_size()));
      const ptrdiff_t queries = a.queries - s.floats(0);
      const ptrdiff_t keys = a.keys - s.floats(1);
      kernels_.gradient.attention(
          a, {s.data(s.step.result) + queries, d + queries, parts[0]->data() + queries,
              parts[1]->data() + keys, parts[2]->data() + keys,
              d_bias == nullptr ? nullptr : d_bias + (a.bias - s.floats(3))});
    }
    give_all(s, parts);
  }

  void piece_attention(const StepView& s, const float* d) {
    const std::array parts = {take(s.count), take(s.count), take(s.count)};
    const std::array d_operands = {parts[0]->data(), parts[1]->data(), parts[2]->data()};
    differentiate_piece_attention(s, kernels_, d, d_operands, sum_for(s, 3),
                                  scratch(s.scratch_size()));
    give_all(s, parts);
  }

  void give_all(const StepView& s, std::span<const Buffer> parts) {
    for (size_t operand = 0; operand < parts.size(); ++operand) {
      if (learns(s, operand)) {
        give(s.node.inputs[operand], parts[operand]);
      } else {
        free_.push_back(parts[operand]);
      }
    }
  }

  /// Leaves the first operand's gradient in `d`.
  void combine(const StepView& s, float* d) {
    const bool multiplies = s.node.op == Op::Multiply;
    const auto [begin, end] = *find_broadcast(s.node.shape, s.shape(1));
    const size_t repeats = s.extent(begin, end);
    const size_t inner = s.extent(end, s.node.shape.size());
    float* d_second = sum_for(s, 1);
    for (size_t i = 0, outer = s.extent(0, begin); i < outer; ++i) {
      const size_t at = i * repeats * inner;
      if (d_second != nullptr)
        kernels_.gradient.add_rows(d + at, multiplies ? s.floats(0) + at : nullptr, repeats, inner,
                                   d_second + i * inner);
      if (multiplies) kernels_.multiply(d + at, s.floats(1) + i * inner, repeats, inner, d + at);
    }
  }

  void mean(const StepView& s, float* d) {
    const size_t tokens = s.dim(0, 1);
    const float share = 1 / static_cast<float>(tokens);
    kernels_.multiply(d, &share, s.count, 1, d);
    float* d_x = sum_for(s, 0);
    for (size_t row = 0; row < s.rows; ++row, d_x += tokens * s.width)
      kernels_.add(d_x, d + row * s.width, tokens, s.width, d_x);
  }

  void add_to(float* sum, const float* part, size_t count) const {
    kernels_.add(sum, part, 1, count, sum);
  }

  void concat(const StepView& s, const float* d) {
    const size_t axis = s.node.index;
    const size_t stride = s.extent(axis, s.node.shape.size());
    for (size_t part = 0; part < s.node.inputs.size(); ++part) {
      const size_t length = s.dim(part, axis) * s.extent(axis + 1, s.node.shape.size());
      float* d_part = sum_for(s, part);
      for (size_t i = 0; d_part != nullptr && i < s.count / stride; ++i)
        add_to(d_part + i * length, d + i * stride, length);
      d += length;
    }
  }

  void slice(const StepView& s, const float* d) {
    const size_t axis = s.node.index;
    const size_t inner = s.extent(axis + 1, s.node.shape.size());
    const size_t length = s.extent(axis, s.node.shape.size());
    float* d_x = sum_for(s, 0);
    for (size_t i = 0; i < s.count / length; ++i)
      add_to(d_x + (i * s.dim(0, axis) + s.node.size) * inner, d + i * length, length);
  }

  static void move_log_softmax(const StepView& s, float* d) {
    const float* logs = s.data(s.step.result);
    for_each_owner({s.ints(1), s.count}, [&](size_t begin, size_t end) {
      float sum = 0;
      for (size_t move = begin; move < end; ++move) sum += d[move];
      for (size_t move = begin; move < end; ++move) d[move] -= sum * std::exp(logs[move]);
    });
  }

  void neighbours(const StepView& s, const float* d) {
    const size_t channels = s.last_dim(0);
    float* d_x = sum_for(s, 0);
    for_each_neighbour(s.rows, [&](size_t row, size_t tap, std::optional<size_t> neighbour) {
      if (neighbour) add_to(d_x + *neighbour * channels, d + (9 * row + tap) * channels, channels);
    });
  }

  void causal_convolution(const StepView& s, const float* d) {
    const size_t taps = s.dim(1, 0);
    float* d_taps = sum_for(s, 1);
    const std::array d_x = {take(s.count)};
    for (size_t i = 0; i < s.dim(0, 0); ++i) {
      const Sequence x = s.sequence(i);
      const size_t at = i * x.tokens * x.width;
      kernels_.causal_convolution({d + at, x.tokens, x.width, !x.reversed}, s.floats(1), taps,
                                  d_x[0]->data() + at);
      for (size_t ago = 0; d_taps != nullptr && ago < std::min(taps, x.tokens); ++ago) {
        const size_t apart = ago * x.width;
        kernels_.gradient.add_rows(d + at + (x.reversed ? 0 : apart),
                                   x.x + (x.reversed ? apart : 0), x.tokens - ago, x.width,
                                   d_taps + (taps - 1 - ago) * x.width);
      }
    }
    give_all(s, d_x);
  }

  void scan(const StepView& s, const float* d) {
    std::array<Buffer, 5> parts{};
    for (size_t operand = 0; operand < parts.size(); ++operand) {
      const size_t count = size_of(s.node.inputs[operand]);
      std::fill_n((parts[operand] = take(count))->data(), count, 0.0F);
    }
    for (size_t i = 0; i < s.dim(0, 0); ++i) {
      const Scan one = s.scan(i);
      const ptrdiff_t tokens = one.steps - s.floats(1);
      const ptrdiff_t gates = one.write - s.floats(3);
      const std::array sums = {parts[0]->data() + tokens, parts[1]->data() + tokens,
                               parts[2]->data(), parts[3]->data() + gates,
                               parts[4]->data() + gates};
      kernels_.gradient.scan(one, d + tokens, sums,
                             scratch((one.sequence.tokens + 1) * one.states * kWidestVector));
    }
    give_all(s, parts);
  }

  Tape& tape_;
  const TrainingPlan& plan_;
  const Graph& graph_;
  const Kernels& kernels_;
  std::span<float* const> d_parameters_;
  std::vector<Buffer> gradients_;  ///< By the Value that holds the memory.
  std::vector<Buffer> free_;
};

void Tape::backward(std::span<const float* const> d_outputs, std::span<float* const> d_parameters) {
  Pass(*this, d_parameters).run(d_outputs);
}

void Tape::finish(std::span<float* const> d_parameters) {
  Pass(*this, d_parameters).run_constants();
}

}  // namespace hunch

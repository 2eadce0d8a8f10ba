#include "runtime/step.h"

#include <algorithm>

#include "runtime/loss_steps.h"
#include "runtime/piece_attention.h"
#include "util/error.h"

namespace hunch {
namespace {

// A narrowed value is each row's scale, each row's offset, and then the words.
size_t offsets_at(size_t rows) { return padded(rows); }
size_t words_at(size_t rows) { return 2 * padded(rows); }

void narrow(const StepView& s, const Kernels& kernels, float* out, Share share) {
  const size_t first = share.begin(s.rows);
  Norm rows = s.norm();
  rows.x += first * s.width;
  rows.rows = share.end(s.rows) - first;
  kernels.narrow({rows, s.step.normalizes, s.step.precision,
                  out + words_at(s.rows) + first * word_count(s.width, s.step.precision),
                  out + first, out + offsets_at(s.rows) + first});
}

void linear(const StepView& s, const Kernels& kernels, float* out, Share share) {
  const Step& step = s.step;
  const size_t depth = s.last_dim(0);
  const float* narrowed = s.data(step.narrowed);
  const size_t panels = (s.width + kWidestPanel - 1) / kWidestPanel;
  kernels.product(
      {.a = s.input_words(),
       .a_stride = word_count(depth, step.precision),
       .packed_b = step.packed_weight,
       .rows = s.rows,
       .depth = depth,
       .columns = s.width,
       .out = out,
       .out_stride = s.width,
       .row_scale = step.precision == Precision::Bf16 ? nullptr : narrowed,
       .bias = step.bias,
       .activation = step.activation,
       .addend = s.data(step.addend),
       .factor = s.data(step.factor),
       .precision = step.precision,
       .row_offset = step.precision == Precision::Int8 ? narrowed + offsets_at(s.rows) : nullptr,
       .first_column = share.begin(panels) * kWidestPanel,
       .last_column = share.end(panels) * kWidestPanel});
}

void matmul(const StepView& s, const Kernels& kernels, float* out, float* scratch) {
  const size_t rows = s.dim(0, 1);
  const size_t depth = s.dim(0, 2);
  const bool transposed = s.node.transposed;
  for (size_t i = 0; i < s.dim(0, 0); ++i) {
    kernels.pack({s.floats(1) + i * depth * s.width, depth, s.width, transposed ? 1 : s.width,
                  transposed ? depth : 1},
                 Precision::Fp32, scratch);
    kernels.product({s.floats(0) + i * rows * depth, depth, scratch, rows, depth, s.width,
                     out + i * rows * s.width, s.width});
  }
}

void attend(const StepView& s, const Kernels& kernels, float* out, float* scratch, Share share) {
  for (size_t i = 0; i < s.dim(0, 0); ++i) {
    Attention attention = s.attention(i, out, scratch);
    attention.first_head = share.begin(attention.heads);
    attention.last_head = share.end(attention.heads);
    kernels.attention(attention);
  }
}

void combine(const StepView& s, const Kernels& kernels, float* out) {
  const auto kernel = s.node.op == Op::Add ? kernels.add : kernels.multiply;
  const auto [begin, end] = *find_broadcast(s.node.shape, s.shape(1));
  const size_t repeats = s.extent(begin, end);
  const size_t inner = s.extent(end, s.node.shape.size());
  for (size_t i = 0, outer = s.extent(0, begin); i < outer; ++i) {
    kernel(s.floats(0) + i * repeats * inner, s.floats(1) + i * inner, repeats, inner,
           out + i * repeats * inner);
  }
}

void gather(const StepView& s, const Kernels& kernels, float* out) {
  const float* from = s.floats(0);
  const int32_t* rows = s.ints(1);
  if (s.width == 1) {
    for (size_t row = 0; row < s.rows; ++row) out[row] = from[rows[row]];
  } else {
    kernels.embed(from, s.width, rows, s.rows, 1, s.data(s.step.addend), out);
  }
}

void concat(const StepView& s, float* out) {
  const size_t axis = s.node.index;
  const size_t inner = s.extent(axis + 1, s.node.shape.size());
  const size_t stride = s.extent(axis, s.node.shape.size());
  const size_t outer = s.extent(0, axis);
  for (size_t part = 0; part < s.node.inputs.size(); ++part) {
    const size_t length = s.dim(part, axis) * inner;
    for (size_t i = 0; i < outer; ++i)
      std::copy_n(s.floats(part) + i * length, length, out + i * stride);
    out += length;
  }
}

void slice(const StepView& s, float* out) {
  const size_t axis = s.node.index;
  const size_t inner = s.extent(axis + 1, s.node.shape.size());
  const size_t length = s.extent(axis, s.node.shape.size());
  const size_t stride = s.dim(0, axis) * inner;
  for (size_t i = 0, outer = s.extent(0, axis); i < outer; ++i)
    std::copy_n(s.floats(0) + i * stride + s.node.size * inner, length, out + i * length);
}

void neighbours(const StepView& s, float* out) {
  const size_t channels = s.last_dim(0);
  const float* x = s.floats(0);
  for_each_neighbour(s.rows, [&](size_t, size_t, std::optional<size_t> row) {
    out = row ? std::copy_n(x + *row * channels, channels, out) : std::fill_n(out, channels, 0.0F);
  });
}

void run_alone(const StepView& s, const Kernels& kernels, float* out, float* scratch) {
  const float* x = s.floats(0);
  switch (s.node.op) {
    case Op::MatMul: matmul(s, kernels, out, scratch); break;
    case Op::Norm: kernels.norm(s.norm(), s.floats(1), s.floats(2), out); break;
    case Op::Activate: kernels.activate(x, s.count, s.node.activation, out); break;
    case Op::Add:
    case Op::Multiply: combine(s, kernels, out); break;
    case Op::Scale: kernels.multiply(x, &s.node.scalar, s.count, 1, out); break;
    case Op::Embed:
      kernels.embed(x, s.width, s.ints(1), s.rows, s.last_dim(1), s.data(s.step.addend), out);
      break;
    case Op::Gather: gather(s, kernels, out); break;
    case Op::Mean:
      for (size_t row = 0; row < s.rows; ++row)
        kernels.mean(x + row * s.dim(0, 1) * s.width, s.dim(0, 1), s.width, out + row * s.width);
      break;
    case Op::Concat: concat(s, out); break;
    case Op::Slice: slice(s, out); break;
    case Op::MoveLogSoftmax:
      for_each_owner({s.ints(1), s.count}, [&](size_t begin, size_t end) {
        kernels.log_softmax(x + begin, end - begin, out + begin);
      });
      break;
    case Op::Neighbours: neighbours(s, out); break;
    case Op::CausalConvolution:
      for (size_t i = 0; i < s.dim(0, 0); ++i)
        kernels.causal_convolution(s.sequence(i), s.floats(1), s.dim(1, 0),
                                   out + i * s.extent(1, 3));
      break;
    case Op::Scan:
      for (size_t i = 0; i < s.dim(0, 0); ++i) kernels.scan(s.scan(i), out + i * s.extent(1, 3));
      break;
    case Op::LogSoftmax:
    case Op::Sum:
    case Op::Clamp:
    case Op::Exp:
    case Op::LogBeta: run_loss_step(s, kernels, out); break;
    // The first three are shared out. The others compute nothing, and have no steps.
    case Op::Linear:
    case Op::Attention:
    case Op::PieceAttention:
    case Op::Input:
    case Op::Parameter:
    case Op::Indices:
    case Op::Reshape:
    case Op::Detach:
    case Op::Dropout: break;
  }
}

}  // namespace

void bind_inputs(const Graph& graph, const Batch& batch, std::span<Slot> values) {
  if (batch.columns.size() != graph.inputs().size())
    fail("the batch does not have the network's inputs");
  for (size_t i = 0; i < batch.columns.size(); ++i) {
    const InputSpec& input = graph.inputs()[i];
    const Column& column = batch.columns[i];
    const int64_t given = input.integer ? std::ssize(column.ints) : std::ssize(column.floats);
    if (given != element_count(input.shape, batch.sizes))
      fail("the input '{}' has the wrong size", input.name);
    values[graph.input_at(i)] = {column.floats.data(), column.ints.data()};
  }
}

size_t StepView::result_size() const {
  if (!step.narrows) return count;
  return words_at(rows) +
         (step.precision == Precision::Fp32 ? 0 : rows * word_count(width, step.precision));
}

size_t StepView::scratch_size() const {
  if (step.narrows) return 0;
  if (node.op == Op::Attention)
    return attention_scratch(dim(0, 1), dim(1, 1), node.size, width / node.size);
  if (node.op == Op::PieceAttention) return piece_attention_scratch(*this);
  return node.op == Op::MatMul ? packed_size(dim(0, 2), width) : 0;
}

const float* StepView::input_words() const {
  return step.precision == Precision::Fp32 ? floats(0) : data(step.narrowed) + words_at(rows);
}

const float* StepView::result_words() const {
  return step.narrowed_result == kNoValue ? nullptr : data(step.narrowed_result) + words_at(rows);
}

Attention StepView::attention(size_t position, float* out, float* scratch) const {
  const size_t queries = dim(0, 1);
  const size_t keys = dim(1, 1);
  const size_t heads = node.size;
  const bool bias_per_position = floats(3) != nullptr && shape(3).size() == 4;
  return {floats(0) + position * queries * width,
          floats(1) + position * keys * width,
          floats(2) + position * keys * width,
          bias_per_position ? floats(3) + position * heads * queries * keys : floats(3),
          queries,
          keys,
          heads,
          width / heads,
          node.scalar,
          node.causal,
          out == nullptr ? nullptr : out + position * queries * width,
          scratch,
          step.precision};
}

Sequence StepView::sequence(size_t position) const {
  return {floats(0) + position * extent(1, 3), dim(0, 1), width, node.reversed};
}

Scan StepView::scan(size_t position) const {
  const size_t gates = position * dim(3, 1) * dim(3, 2);
  return {sequence(position), floats(1) + position * extent(1, 3),
          floats(2),          floats(3) + gates,
          floats(4) + gates,  dim(3, 2)};
}

void run_step(const StepView& step, const Kernels& kernels, float* out, float* scratch,
              Share share) {
  if (step.step.narrows) {
    narrow(step, kernels, out, share);
  } else if (step.node.op == Op::Linear) {
    linear(step, kernels, out, share);
  } else if (step.node.op == Op::Attention) {
    attend(step, kernels, out, scratch, share);
  } else if (step.node.op == Op::PieceAttention) {
    attend_among_pieces(step, kernels, out, scratch, share);
  } else if (share.index == 0) {
    run_alone(step, kernels, out, scratch);
  }
}

}  // namespace hunch

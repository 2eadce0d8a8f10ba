#include "runtime/piece_attention.h"

#include <algorithm>

namespace hunch {
namespace {

enum PieceOperand : uint8_t { Queries, Keys, Values, Biases, Seats, Places, Relations };

size_t bias_size(const StepView& s) {
  return padded(s.node.size * s.last_dim(Seats) * s.last_dim(Seats));
}

/// One position's pieces as plain attention, with the bias of each pair looked up. The scratch
/// space holds that bias, then room for its gradient, then what the kernel needs.
struct SeatedPieces {
  SeatedPieces(const StepView& s, const Kernels& kernels, size_t position, float* scratch) {
    const size_t seats = s.last_dim(Seats);
    const std::span rows(s.ints(Seats) + position * seats, seats);
    const size_t count = std::ranges::find(rows, -1) - rows.begin();
    const size_t heads = s.node.size;
    offset = std::max(rows[0], 0) * s.width;
    pairs = {s.ints(Relations) + position * seats * seats, seats, count, heads};
    kernels.look_up_biases(pairs, s.floats(Biases), scratch);
    attention = {.queries = s.floats(Queries) + offset,
                 .keys = s.floats(Keys) + offset,
                 .values = s.floats(Values) + offset,
                 .bias = scratch,
                 .query_count = count,
                 .key_count = count,
                 .heads = heads,
                 .head_size = s.width / heads,
                 .scale = s.node.scalar,
                 .causal = false,
                 .out = nullptr,
                 .scratch = scratch + 2 * bias_size(s),
                 .precision = s.step.precision};
  }

  size_t offset;  ///< Of its first row, in floats.
  Pairs pairs{};
  Attention attention{};
};

}  // namespace

size_t piece_attention_scratch(const StepView& step) {
  const size_t seats = step.last_dim(Seats);
  const size_t heads = step.node.size;
  return 2 * bias_size(step) + attention_scratch(seats, seats, heads, step.width / heads);
}

void attend_among_pieces(const StepView& step, const Kernels& kernels, float* out, float* scratch,
                         Share share) {
  for (size_t position = 0; position < step.dim(Seats, 0); ++position) {
    SeatedPieces seated(step, kernels, position, scratch);
    Attention& attention = seated.attention;
    attention.out = out + seated.offset;
    attention.first_head = share.begin(attention.heads);
    attention.last_head = share.end(attention.heads);
    kernels.attention(attention);
  }
}

void differentiate_piece_attention(const StepView& step, const Kernels& kernels, const float* d_out,
                                   std::span<float* const, 3> d_operands, float* d_biases,
                                   float* scratch) {
  float* const d_pairs = d_biases == nullptr ? nullptr : scratch + bias_size(step);
  for (size_t position = 0; position < step.dim(Seats, 0); ++position) {
    const SeatedPieces seated(step, kernels, position, scratch);
    const Pairs& pairs = seated.pairs;
    const size_t at = seated.offset;
    if (d_pairs != nullptr) std::fill_n(d_pairs, pairs.heads * pairs.count * pairs.count, 0.0F);
    kernels.gradient.attention(seated.attention,
                               {step.data(step.step.result) + at, d_out + at, d_operands[0] + at,
                                d_operands[1] + at, d_operands[2] + at, d_pairs});
    if (d_pairs != nullptr) kernels.gradient.look_up_biases(pairs, d_pairs, d_biases);
  }
}

}  // namespace hunch

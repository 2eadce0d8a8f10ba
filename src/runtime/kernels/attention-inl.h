// Attention in one kernel. The guard lets this file in once for each target.
#if defined(HUNCH_ATTENTION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HUNCH_ATTENTION_INL_H
#undef HUNCH_ATTENTION_INL_H
#else
#define HUNCH_ATTENTION_INL_H
#endif

#include "runtime/kernels/product-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hunch::HWY_NAMESPACE {

/// One head and one block of its queries. Scores exist for only that much at a time.
struct HeadBlock {
  HeadBlock(const Attention& attention, size_t head)
      : a(attention),
        width(a.heads * a.head_size),
        offset(head * a.head_size),
        stride(padded(a.key_count)),
        bias(a.bias == nullptr ? nullptr : a.bias + head * a.query_count * a.key_count),
        keys(a.scratch),
        values(keys + padded(a.head_size) * (stride + kWidestVector)),
        weights(values + padded(a.head_size) * (stride + kWidestVector)),
        shares(weights + kQueryBlock * stride),
        rest(shares + 2 * kQueryBlock) {}

  /// Moves on to the next block. False after the last.
  bool next() {
    first += rows;
    rows = std::min(kQueryBlock, a.query_count - first);
    return rows > 0;
  }

  /// The head's part of a [keys, width] tensor, as the right side of a product.
  Matrix by_key(const float* x) const { return {x + offset, a.key_count, a.head_size, width, 1}; }
  Matrix transposed(const float* x) const {
    return {x + offset, a.head_size, a.key_count, 1, width};
  }
  /// Where the block's part of a [queries, width] tensor starts.
  size_t at() const { return first * width + offset; }

  const Attention& a;
  size_t width;
  size_t offset;
  size_t stride;  ///< Of the rows of `weights`.
  const float* bias;
  size_t first = 0;
  size_t rows = 0;

  // In the scratch space.
  float* keys;
  float* values;
  float* weights;  ///< The softmax, before each row is multiplied by its share.
  float* shares;
  float* rest;
};

/// The usual way, in fp32: each row's highest score is taken off before the exponential.
inline void careful_weights(const HeadBlock& h) {
  const Attention& a = h.a;
  product(
      {a.queries + h.at(), h.width, h.keys, h.rows, a.head_size, a.key_count, h.weights, h.stride});
  const auto visible = [&](size_t row) {
    return a.causal ? a.key_count + h.first + row + 1 - a.query_count : a.key_count;
  };
  // Two passes, so that neighbouring rows overlap in the CPU instead of waiting on a maximum.
  for (size_t row = 0; row < h.rows; ++row) {
    float* scores = h.weights + row * h.stride;
    multiply(scores, &a.scale, visible(row), 1, scores);
    if (h.bias != nullptr)
      add(scores, h.bias + (h.first + row) * a.key_count, 1, visible(row), scores);
    h.shares[row] = highest_of(scores, visible(row));
  }
  for (size_t row = 0; row < h.rows; ++row) {
    float* scores = h.weights + row * h.stride;
    h.shares[row] = 1 / exponentiate(scores, visible(row), h.shares[row], scores);
    std::fill(scores + visible(row), scores + h.stride, 0.0F);
  }
}

inline constexpr size_t kScoreRows = 4;

/// Takes a tile's scores through the exponential while they are still in registers. In bf16, each
/// two neighbouring vectors of them make one of words.
template <class Format, size_t Vectors>
HWY_INLINE void quick_tile(const HeadBlock& h, const TileOperands& in, size_t row, size_t column,
                           Registers<Vec, kScoreRows>& sums) {
  const size_t left = h.a.key_count - column;
  if constexpr (Vectors > 1) {
    if (vectors_for(left) < Vectors) {
      quick_tile<Format, Vectors - 1>(h, in, row, column, sums);
      return;
    }
  }
  constexpr bool kRough = Format::kPrecision != Precision::Fp32;
  Tile<kScoreRows, Vectors> tile;
  multiply_tile<Format, kScoreRows, Vectors>(in, tile);
  const Vec scale = splat(h.a.scale);
  const size_t last_count = left - (Vectors - 1) * kLanes;
  const auto last_lanes = hn::FirstN(kTag, std::min(last_count, kLanes));
  const size_t keys = h.a.key_count;
  const size_t stride = h.stride;
  const float* const bias = h.bias == nullptr ? nullptr : h.bias + (h.first + row) * keys + column;
  float* const out = h.weights + row * stride + (kRough ? column / 2 : column);
  unrolled<kScoreRows>([&](size_t r) HUNCH_INLINE_LAMBDA {
    unrolled<Vectors>([&](size_t v) HUNCH_INLINE_LAMBDA {
      Vec& y = tile[r][v];
      y = bias == nullptr ? hn::Mul(y, scale)
                          : hn::MulAdd(y, scale,
                                       load(bias + r * keys + v * kLanes,
                                            v + 1 < Vectors ? kLanes : last_count));
      y = exponential<kRough>(hn::Min(y, splat(70)));
      if (v + 1 == Vectors) y = hn::IfThenElseZero(last_lanes, y);
      sums[r] = hn::Add(sums[r], y);
      if (!kRough) store(y, out + r * stride + v * kLanes);
      if (kRough && v % 2 == 1)
        store(Bf16::word(tile[r][v - v % 2], y), out + r * stride + v / 2 * kLanes);
      if (kRough && v % 2 == 0 && v + 1 == Vectors)
        store(Bf16::word(y, splat(0)), out + r * stride + v / 2 * kLanes);
    });
  });
}

/// Without looking for each row's highest score. False if the exponential then ran out of range,
/// which trained models seldom make it do. `queries` are words.
template <class Format>
bool quick_weights(const HeadBlock& h, const float* queries, size_t query_stride) {
  if (h.a.causal || h.rows < kScoreRows) return false;
  const size_t words = word_count(h.a.head_size, Format::kPrecision);
  Registers<Vec, kQueryBlock> totals;
  for (size_t next = 0; next < h.rows; next += kScoreRows) {
    const size_t row = std::min(next, h.rows - kScoreRows);
    Registers<Vec, kScoreRows> sums = {splat(0), splat(0), splat(0), splat(0)};
    for (size_t column = 0; column < h.a.key_count; column += kPanel) {
      quick_tile<Format, kPanelVectors>(
          h, {queries + row * query_stride, query_stride, 1, h.keys + column * words, words}, row,
          column, sums);
    }
    unrolled<kScoreRows>([&](size_t r) HUNCH_INLINE_LAMBDA { totals[row + r] = sums[r]; });
  }
  bool in_range = true;
  for (size_t row = 0; row < h.rows; row += kLanes) {
    Square some;
    for (size_t i = 0; i < kLanes; ++i) some[i] = totals[std::min(row + i, h.rows - 1)];
    const Vec sum = sum_each(some);
    in_range &= hn::AllTrue(kTag, hn::And(hn::Gt(sum, splat(1e-15F)), hn::Lt(sum, splat(1e30F))));
    store(hn::Div(splat(1), sum), h.shares + row);
  }
  return in_range;
}

/// Needs `h.keys` packed in fp32.
inline void fp32_weights(const HeadBlock& h) {
  if (!quick_weights<Fp32>(h, h.a.queries + h.at(), h.width)) careful_weights(h);
}

inline void mix_values(const HeadBlock& h, RightSide values, size_t depth, Precision precision) {
  product({.a = h.weights,
           .a_stride = h.stride,
           .packed_b = values.words,
           .rows = h.rows,
           .depth = depth,
           .columns = h.a.head_size,
           .out = h.a.out + h.at(),
           .out_stride = h.width,
           .row_scale = h.shares,
           .precision = precision,
           .b_stride = values.stride});
}

/// False if the head has to be done in fp32 after all.
inline bool attend_in_bf16(HeadBlock h) {
  const Attention& a = h.a;
  pack(h.transposed(a.keys), Precision::Bf16, h.keys);
  // The values are paired as quick_tile() pairs their weights.
  const size_t pairs =
      a.key_count / (2 * kLanes) * kLanes + std::min(kLanes, a.key_count % (2 * kLanes));
  const auto value = [&](size_t key, size_t column) HWY_ATTR {
    return key < a.key_count
               ? load(a.values + key * h.width + h.offset + column, a.head_size - column)
               : splat(0);
  };
  pack_words(pairs, a.head_size, false, h.values, [&](size_t word, size_t column) HWY_ATTR {
    const size_t key = word + word / kLanes * kLanes;
    return Bf16::word(value(key, column), value(key + kLanes, column));
  });

  const size_t words = word_count(a.head_size, Precision::Bf16);
  while (h.next()) {
    for (size_t row = 0; row < h.rows; ++row) {
      const float* query = a.queries + h.at() + row * h.width;
      for (size_t i = 0; i < words; i += kLanes) {
        store(
            Bf16::word(load_part(query, a.head_size, i), load_part(query, a.head_size, i + words)),
            h.rest + row * padded(words) + i);
      }
    }
    if (!quick_weights<Bf16>(h, h.rest, padded(words))) return false;
    mix_values(h, {h.values, 0}, 2 * pairs, Precision::Bf16);
  }
  return true;
}

inline void attention(const Attention& a) {
  for (size_t head = a.first_head; head < std::min(a.heads, a.last_head); ++head) {
    HeadBlock h(a, head);
    if constexpr (Bf16::kNative) {
      if (a.precision == Precision::Bf16 && !a.causal && attend_in_bf16(h)) continue;
    }
    pack(h.transposed(a.keys), Precision::Fp32, h.keys);
    const RightSide values = right_side(h.by_key(a.values), h.values);
    while (h.next()) {
      fp32_weights(h);
      mix_values(h, values, a.key_count, Precision::Fp32);
    }
  }
}

}  // namespace hunch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

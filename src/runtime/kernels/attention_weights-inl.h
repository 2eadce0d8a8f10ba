// An attention's softmax, for one head and a block of queries at a time. The guard lets this file
// in once for each target.
#if defined(HUNCH_ATTENTION_WEIGHTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HUNCH_ATTENTION_WEIGHTS_INL_H
#undef HUNCH_ATTENTION_WEIGHTS_INL_H
#else
#define HUNCH_ATTENTION_WEIGHTS_INL_H
#endif

#include "runtime/kernels/product-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hunch::HWY_NAMESPACE {

/// One head and one block of its queries. Scores exist for only that much at a time.
struct HeadBlock {
  HeadBlock(const Attention& attention, size_t number)
      : a(attention),
        head(number),
        width(a.heads * a.head_size),
        offset(head * a.head_size),
        stride(padded(a.key_count)),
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
  Matrix by_query(const float* x) const { return {x + at(), rows, a.head_size, width, 1}; }
  /// The block's rows of a tensor that is laid out like the bias, and may be null.
  template <class Float>
  Float* part_of(Float* pairs) const {
    return pairs == nullptr ? nullptr : pairs + (head * a.query_count + first) * a.key_count;
  }

  const Attention& a;
  size_t head;
  size_t width;
  size_t offset;
  size_t stride;  ///< Of the rows of `weights`.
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
    if (a.bias != nullptr)
      add(scores, h.part_of(a.bias) + row * a.key_count, 1, visible(row), scores);
    h.shares[row] = highest_of(scores, visible(row));
  }
  for (size_t row = 0; row < h.rows; ++row) {
    float* scores = h.weights + row * h.stride;
    h.shares[row] = 1 / exponentiate(scores, visible(row), h.shares[row], scores);
    std::fill(scores + visible(row), scores + h.stride, 0.0F);
  }
}

inline constexpr size_t kScoreRows = 4;
static_assert(kQueryBlock % kScoreRows == 0);

/// The two sides of a product that has a row for each query and a column for each key.
struct ScoreSides {
  const float* rows;  ///< The head's words of the block's first query.
  size_t row_stride;
  const float* columns;  ///< Packed, with `all_words` for each key. The head has `words` of those.
  size_t all_words;
  size_t first_word;
  size_t words;

  template <class Format, size_t Vectors>
  HWY_INLINE void multiply(size_t row, size_t column, Tile<kScoreRows, Vectors>& tile) const {
    multiply_tile<Format, kScoreRows, Vectors>(
        {rows + row * row_stride, row_stride, 1,
         columns + column * all_words + first_word * Vectors * kLanes, words},
        tile);
  }
};

/// Calls visit<Vectors>(column) for each panel of the keys.
template <size_t Vectors = kPanelVectors>
HWY_INLINE void for_each_panel(size_t keys, const auto& visit, size_t column = 0) {
  for (; column + (Vectors - 1) * kLanes < keys; column += kPanel)
    visit.template operator()<Vectors>(column);
  if constexpr (Vectors > 1) for_each_panel<Vectors - 1>(keys, visit, column);
}

/// Takes a tile's scores through the exponential while they are still in registers.
template <bool Rough, size_t Vectors>
HWY_INLINE void exponentiate_tile(const HeadBlock& h, size_t row, size_t column,
                                  Tile<kScoreRows, Vectors>& tile,
                                  Registers<Vec, kScoreRows>& sums) {
  const Vec scale = splat(h.a.scale);
  const size_t keys = h.a.key_count;
  const size_t last_count = keys - column - (Vectors - 1) * kLanes;
  const auto last_lanes = hn::FirstN(kTag, std::min(last_count, kLanes));
  const float* const bias =
      h.a.bias == nullptr ? nullptr : h.part_of(h.a.bias) + row * keys + column;
  unrolled<kScoreRows>([&](size_t r) HUNCH_INLINE_LAMBDA {
    unrolled<Vectors>([&](size_t v) HUNCH_INLINE_LAMBDA {
      Vec& y = tile[r][v];
      y = bias == nullptr ? hn::Mul(y, scale)
                          : hn::MulAdd(y, scale,
                                       load(bias + r * keys + v * kLanes,
                                            v + 1 < Vectors ? kLanes : last_count));
      y = exponential<Rough>(hn::Min(y, splat(70)));
      if (v + 1 == Vectors) y = hn::IfThenElseZero(last_lanes, y);
      sums[r] = hn::Add(sums[r], y);
    });
  });
}

/// Stores a row of a tile as it is. `out` is the start of the whole row.
struct StoreFloats {
  template <size_t Vectors>
  static HWY_INLINE void row(const Registers<Vec, Vectors>& values, size_t column, float* out) {
    unrolled<Vectors>([&](size_t v)
                          HUNCH_INLINE_LAMBDA { store(values[v], out + column + v * kLanes); });
  }
};

/// Without looking for each row's highest score. False if the exponential then ran out of range,
/// which trained models seldom make it do.
template <class Format, class Store>
bool quick_weights(const HeadBlock& h, const ScoreSides sides) {
  if (h.a.causal || h.rows < kScoreRows) return false;
  float* const weights = h.weights;
  const size_t stride = h.stride;
  Registers<Vec, kQueryBlock> totals;
  for (size_t next = 0; next < h.rows; next += kScoreRows) {
    const size_t row = std::min(next, h.rows - kScoreRows);
    Registers<Vec, kScoreRows> sums = {splat(0), splat(0), splat(0), splat(0)};
    for_each_panel(h.a.key_count, [&]<size_t Vectors>(size_t column) HUNCH_INLINE_LAMBDA {
      Tile<kScoreRows, Vectors> tile;
      sides.multiply<Format, Vectors>(row, column, tile);
      exponentiate_tile<Format::kPrecision != Precision::Fp32, Vectors>(h, row, column, tile, sums);
      unrolled<kScoreRows>([&](size_t r) HUNCH_INLINE_LAMBDA {
        Store::template row<Vectors>(tile[r], column, weights + (row + r) * stride);
      });
    });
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
  const size_t size = h.a.head_size;
  if (!quick_weights<Fp32, StoreFloats>(h, {h.a.queries + h.at(), h.width, h.keys, size, 0, size}))
    careful_weights(h);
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

/// The head's part of out [keys, width] is the sum, over the blocks, of the transpose of `weights`
/// times `by_query`.
inline void add_to_keys(const HeadBlock& h, const float* weights, RightSide by_query,
                        Precision precision, float* out) {
  product({.a = weights,
           .a_stride = 1,
           .packed_b = by_query.words,
           .rows = h.a.key_count,
           .depth = h.rows,
           .columns = h.a.head_size,
           .out = out + h.offset,
           .out_stride = h.width,
           .addend = h.first == 0 ? nullptr : out + h.offset,
           .precision = precision,
           .a_word_stride = h.stride,
           .b_stride = by_query.stride});
}

}  // namespace hunch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

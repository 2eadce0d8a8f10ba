// The backward pass of a linear layer. The guard lets this file in once for each target.
#if defined(HUNCH_LINEAR_GRADIENT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HUNCH_LINEAR_GRADIENT_INL_H
#undef HUNCH_LINEAR_GRADIENT_INL_H
#else
#define HUNCH_LINEAR_GRADIENT_INL_H
#endif

#include "runtime/kernels/gradient-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hunch::HWY_NAMESPACE {

/// out [m, n] += the transpose of a packed [depth, m], times a packed [depth, n].
inline void add_packed_outer_products(const float* a, const float* b, size_t depth, size_t m,
                                      size_t n, Precision precision, float* out) {
  // A panel of the packed a, read across, is rows of its transpose.
  for (size_t row = 0; row < m; row += kPanel) {
    const Place place(word_count(depth, precision), m, row);
    product({.a = a + place.offset,
             .a_stride = 1,
             .packed_b = b,
             .rows = std::min(kPanel, m - row),
             .depth = depth,
             .columns = n,
             .out = out + row * n,
             .out_stride = n,
             .addend = out + row * n,
             .precision = precision,
             .a_word_stride = place.stride});
  }
}

inline void add_outer_products(const float* a, const float* b, size_t rows, size_t m, size_t n,
                               float* out, float* scratch) {
  // So many rows at a time that a panel of each side fits the first cache.
  constexpr size_t kBlock = 128;
  for (size_t first = 0; first < rows; first += kBlock) {
    const size_t depth = std::min(kBlock, rows - first);
    float* packed_b = scratch + packed_size(depth, m);
    const Matrix right = {b + first * n, depth, n, n, 1};
    // A narrow a stays in the first cache as it lies.
    constexpr size_t kNarrow = 128;
    if (m > kNarrow) {
      pack(right, Precision::Fp32, packed_b);
      pack({a + first * m, depth, m, m, 1}, Precision::Fp32, scratch);
      add_packed_outer_products(scratch, packed_b, depth, m, n, Precision::Fp32, out);
      continue;
    }
    const RightSide side = right_side(right, packed_b);
    product({.a = a + first * m,
             .a_stride = 1,
             .packed_b = side.words,
             .rows = m,
             .depth = depth,
             .columns = n,
             .out = out,
             .out_stride = n,
             .addend = out,
             .a_word_stride = m,
             .b_stride = side.stride});
  }
}

/// The gradient by a layer's input, for some of its rows. `d` is the words of those by its result.
inline void input_gradient(const LinearGradient& g, const float* d, size_t first, size_t rows) {
  if (g.d_x == nullptr) return;
  float* const d_x = g.d_x + first * g.in;
  product({.a = d,
           .a_stride = word_count(g.out, g.precision),
           .packed_b = g.packed_weight,
           .rows = rows,
           .depth = g.out,
           .columns = g.in,
           .out = d_x,
           .out_stride = g.in,
           .addend = g.accumulates ? d_x : nullptr,
           .precision = g.precision});
}

/// In one pass over some rows of `g.d_out`: takes them back through the ReLU, adds them to the
/// gradient by the bias, and narrows them. It does one vector of each row's words, from `i` on,
/// which is full if `Whole`.
template <bool Whole>
HWY_INLINE void narrow_gradient_part(const LinearGradient& g, size_t first, size_t rows, size_t i,
                                     float* words) {
  const size_t width = g.out;
  const size_t count = word_count(width, Precision::Bf16);
  const std::array lefts = {Whole ? kLanes : count - i, Whole ? kLanes : width - count - i};
  const float* const d_out = g.d_out + i;
  const float* const result = g.relu_result;
  const float* const result_words = g.relu_words;
  Registers<Vec, 2> sums = {splat(0), splat(0)};
  for (size_t row = first; row < first + rows; ++row, words += count) {
    Registers<Vec, 2> d;
    unrolled<2>([&](size_t half) HUNCH_INLINE_LAMBDA {
      const size_t at = row * width + half * count;
      d[half] = load(d_out + at, lefts[half]);
      const auto pass = [&](Vec y) HUNCH_INLINE_LAMBDA {
        d[half] = hn::IfThenElseZero(hn::Gt(y, splat(0)), d[half]);
      };
      if (result != nullptr) pass(load(result + at + i, lefts[half]));
      if (result_words != nullptr) {
        const Vec both = load(result_words + row * count + i, lefts[0]);
        pass(half == 0 ? Bf16::low(both) : Bf16::high(both));
      }
      sums[half] = hn::Add(sums[half], d[half]);
    });
    store(Bf16::word(d[0], d[1]), words + i, lefts[0]);
  }
  for (size_t half = 0; g.d_bias != nullptr && half < 2; ++half)
    add_to(sums[half], g.d_bias + half * count + i, lefts[half]);
}

HWY_NOINLINE inline void narrow_gradient(const LinearGradient& g, size_t first, size_t rows,
                                         float* words) {
  const size_t count = word_count(g.out, Precision::Bf16);
  // A few rows at a time, so that the columns after the first find them in the first cache.
  constexpr size_t kFew = 8;
  for (size_t row = 0; row < rows; row += kFew, words += kFew * count) {
    const size_t few = std::min(kFew, rows - row);
    size_t i = 0;
    for (; count + i + kLanes <= g.out; i += kLanes)
      narrow_gradient_part<true>(g, first + row, few, i, words);
    if (i < count) narrow_gradient_part<false>(g, first + row, few, i, words);
  }
}

/// Packs narrowed rows as the right side of a product: the words along each row become words down
/// each column. `spare` has room for a row of those.
HWY_NOINLINE inline void pack_narrowed(const float* narrowed, size_t rows, size_t width,
                                       float* packed, float* spare) {
  const size_t count = word_count(width, Precision::Bf16);
  const size_t words = word_count(rows, Precision::Bf16);
  const auto cross = [=](size_t word, size_t i, size_t left, float* low,
                         float* high) HUNCH_INLINE_LAMBDA {
    const hn::RebindToUnsigned<Tag> whole;
    const auto upper = hn::Set(whole, 0xFFFF0000U);
    const auto a = hn::BitCast(whole, load(narrowed + word * count + i, left));
    const auto b = hn::BitCast(
        whole, word + words < rows ? load(narrowed + (word + words) * count + i, left) : splat(0));
    store(hn::BitCast(kTag, hn::Or(hn::AndNot(upper, a), hn::ShiftLeft<16>(b))), low, left);
    store(hn::BitCast(kTag, hn::OrAnd(hn::ShiftRight<16>(a), b, upper)), high, left);
  };
  if (width % (2 * kLanes) == 0) {
    for (size_t i = 0; i < count; i += kLanes) {
      const Place low(words, width, i);
      const Place high(words, width, i + count);
      for (size_t word = 0; word < words; ++word)
        cross(word, i, kLanes, packed + low.offset + word * low.stride,
              packed + high.offset + word * high.stride);
    }
    return;
  }
  // The second half of the columns does not start a vector, so each row is put together first.
  for (size_t word = 0; word < words; ++word) {
    for (size_t i = 0; i < count; i += kLanes)
      cross(word, i, count - i, spare + i, spare + count + i);
    for (size_t column = 0; column < width; column += kLanes) {
      const Place place(words, width, column);
      store(load(spare + column, width - column), packed + place.offset + word * place.stride);
    }
  }
}

/// A block of rows at a time, whose words stay in the cache from one product to the next.
inline void linear_gradient_in_bf16(const LinearGradient& g) {
  const size_t in_words = word_count(g.in, Precision::Bf16);
  // Whole tiles, and about as many as the first cache takes a panel of.
  constexpr size_t kBlock = 192;
  const size_t block = std::min(g.rows, kBlock);
  float* const d = g.scratch;
  float* const packed_d = d + padded(block * word_count(g.out, Precision::Bf16));
  float* const packed_x = packed_d + packed_size(block, g.out, Precision::Bf16);
  float* const spare = packed_x + packed_size(block, g.in, Precision::Bf16);
  for (size_t first = 0; first < g.rows; first += block) {
    const size_t rows = std::min(block, g.rows - first);
    narrow_gradient(g, first, rows, d);
    if (g.d_weight != nullptr) {
      pack_narrowed(d, rows, g.out, packed_d, spare);
      pack_narrowed(g.x + first * in_words, rows, g.in, packed_x, spare);
      add_packed_outer_products(packed_d, packed_x, rows, g.out, g.in, Precision::Bf16, g.d_weight);
    }
    input_gradient(g, d, first, rows);
  }
}

inline void linear_gradient(const LinearGradient& g) {
  if (g.precision == Precision::Bf16) {
    linear_gradient_in_bf16(g);
    return;
  }
  if (g.relu_result != nullptr)
    activation_gradient(g.relu_result, g.rows * g.out, Activation::Relu, g.d_out);
  if (g.d_bias != nullptr) add_rows(g.d_out, nullptr, g.rows, g.out, g.d_bias);
  if (g.d_weight != nullptr)
    add_outer_products(g.d_out, g.x, g.rows, g.out, g.in, g.d_weight, g.scratch);
  input_gradient(g, g.d_out, 0, g.rows);
}

}  // namespace hunch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

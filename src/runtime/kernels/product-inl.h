// The matrix product. The guard lets this file in once for each target.
#if defined(HUNCH_PRODUCT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HUNCH_PRODUCT_INL_H
#undef HUNCH_PRODUCT_INL_H
#else
#define HUNCH_PRODUCT_INL_H
#endif

#include <array>

#include "runtime/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hunch::HWY_NAMESPACE {

// A tile of the result stays in registers while a whole panel of b goes by. Its sums, one row of
// the panel and one value of a must fit: 24 + 4 + 1 of 32 registers, or 12 + 2 + 1 of 16.
inline constexpr bool kManyRegisters = HWY_TARGET == HWY_AVX3 || (HWY_TARGET & HWY_ALL_NEON) != 0;
inline constexpr size_t kPanelVectors = kManyRegisters ? 4 : 2;
inline constexpr size_t kPanel = kPanelVectors * kLanes;

constexpr size_t vectors_for(size_t columns) { return (columns + kLanes - 1) / kLanes; }

inline void pack(const float* source, size_t depth, size_t columns, size_t depth_stride,
                 size_t column_stride, float* packed) {
  const hn::RebindToSigned<Tag> integers;
  const auto spread =
      hn::Mul(hn::Iota(integers, 0), hn::Set(integers, static_cast<int32_t>(column_stride)));
  for (size_t first = 0; first < columns; first += kPanel) {
    const size_t last = std::min(columns, first + kPanel);
    for (size_t k = 0; k < depth; ++k) {
      for (size_t n = first; n < last; n += kLanes, packed += kLanes) {
        const float* from = source + k * depth_stride + n * column_stride;
        store(column_stride == 1 ? load(from, last - n)
                                 : hn::GatherIndexN(kTag, from, spread, last - n),
              packed);
      }
    }
  }
}

template <size_t Rows, size_t Vectors>
HWY_NOINLINE void tile(const Product& p, size_t row, size_t column) {
  std::array<std::array<Vec, Vectors>, Rows> sums;
  HWY_UNROLL(8)
  for (size_t r = 0; r < Rows; ++r) {
    HWY_UNROLL(4)
    for (size_t v = 0; v < Vectors; ++v) sums[r][v] = splat(0);
  }
  const size_t stride = p.a_stride;
  const float* a = p.a + row * stride;
  const float* b = p.packed_b + column * p.depth;
  for (size_t k = p.depth; k > 0; --k, ++a, b += Vectors * kLanes) {
    std::array<Vec, Vectors> weights;
    HWY_UNROLL(4)
    for (size_t v = 0; v < Vectors; ++v) weights[v] = load(b + v * kLanes);
    HWY_UNROLL(8)
    for (size_t r = 0; r < Rows; ++r) {
      const Vec x = splat(a[r * stride]);
      HWY_UNROLL(4)
      for (size_t v = 0; v < Vectors; ++v) sums[r][v] = hn::MulAdd(x, weights[v], sums[r][v]);
    }
  }

  // Only the last vector of the last panel can be partial.
  const size_t left = p.columns - column;
  const size_t last_count = left - (Vectors - 1) * kLanes;
  const bool smooth = p.activation > Activation::Relu;
  const bool relu = p.activation == Activation::Relu;
  const float* row_scale = p.row_scale;
  const float* bias = p.bias;
  const float* addend = smooth ? nullptr : p.addend;
  const size_t out_stride = p.out_stride;
  float* out = p.out;
  HWY_UNROLL(8)
  for (size_t r = 0; r < Rows; ++r) {
    const Vec scale = splat(row_scale == nullptr ? 1 : row_scale[row + r]);
    HWY_UNROLL(4)
    for (size_t v = 0; v < Vectors; ++v) {
      const size_t count = v + 1 < Vectors ? kLanes : last_count;
      const size_t at = (row + r) * out_stride + column + v * kLanes;
      Vec y = hn::MulAdd(sums[r][v], scale,
                         bias == nullptr ? splat(0) : load(bias + column + v * kLanes, count));
      if (relu) y = hn::Max(y, splat(0));
      if (addend != nullptr) y = hn::Add(y, load(addend + at, count));
      store(y, out + at, count);
    }
  }
  // A smooth activation needs the registers, so it runs on the stored tile, still in the first
  // cache.
  for (size_t r = 0; smooth && r < Rows; ++r) {
    const size_t at = (row + r) * out_stride + column;
    const size_t count = std::min(left, Vectors * kLanes);
    activate(out + at, count, p.activation, out + at);
    if (p.addend != nullptr) add(out + at, p.addend + at, 1, count, out + at);
  }
}

template <size_t Vectors>
void panel(const Product& p, size_t column) {
  if constexpr (Vectors > 1) {
    if (vectors_for(p.columns - column) < Vectors) {
      panel<Vectors - 1>(p, column);
      return;
    }
  }
  // Eight independent sums at least, to cover the latency of two multiply-add units.
  constexpr size_t kRows = Vectors == 1 ? 8 : 6;
  size_t row = 0;
  for (; row + kRows <= p.rows; row += kRows) tile<kRows, Vectors>(p, row, column);
  for (; row + 4 <= p.rows; row += 4) tile<4, Vectors>(p, row, column);
  for (; row + 2 <= p.rows; row += 2) tile<2, Vectors>(p, row, column);
  if (row < p.rows) tile<1, Vectors>(p, row, column);
}

inline void product(const Product& p) {
  for (size_t column = 0; column < p.columns; column += kPanel) panel<kPanelVectors>(p, column);
}

inline double peak_loop(size_t iterations, float* sink) {
  constexpr size_t kSums = 12;
  std::array<Vec, kSums> sums;
  for (size_t i = 0; i < kSums; ++i) sums[i] = splat(*sink + static_cast<float>(i));
  const Vec factor = splat(0.5F + *sink * 0);
  for (size_t iteration = 0; iteration < iterations; ++iteration) {
    HWY_UNROLL(12)
    for (size_t i = 0; i < kSums; ++i) sums[i] = hn::MulAdd(sums[i], factor, factor);
  }
  Vec total = splat(0);
  HWY_UNROLL(12)
  for (size_t i = 0; i < kSums; ++i) total = hn::Add(total, sums[i]);
  *sink = hn::ReduceSum(kTag, total);
  return 2.0 * kSums * kLanes * static_cast<double>(iterations);
}

}  // namespace hunch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

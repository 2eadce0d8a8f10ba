// The matrix product. The guard lets this file in once for each target.
#if defined(HUNCH_PRODUCT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HUNCH_PRODUCT_INL_H
#undef HUNCH_PRODUCT_INL_H
#else
#define HUNCH_PRODUCT_INL_H
#endif

#include <hwy/cache_control.h>

#include <array>
#include <utility>

#include "runtime/kernels/formats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hunch::HWY_NAMESPACE {

#define HUNCH_INLINE_LAMBDA HWY_ATTR __attribute__((always_inline))

/// Calls visit(0) to visit(Count - 1), unrolled, so that the arrays they index stay in registers.
template <size_t Count>
HWY_INLINE void unrolled(const auto& visit) {
  [&]<size_t... Index>(std::index_sequence<Index...>)
      HUNCH_INLINE_LAMBDA { (visit(Index), ...); }(std::make_index_sequence<Count>());
}

template <size_t Rows, size_t Vectors>
using Tile = Registers<Registers<Vec, Vectors>, Rows>;

/// What a tile reads.
struct TileOperands {
  const float* a;
  size_t a_stride;
  size_t a_word_stride;
  const float* b;
  size_t words;
  /// Fetched into the second cache as the tile goes, `ahead_step` bytes further for each word.
  const char* ahead = nullptr;
  size_t ahead_step = 0;
  size_t b_stride = 0;  ///< As in Product.
};

/// In a tile one vector wide, each product would need a load of its own, and AVX-512 does only half
/// as many of those. So this loads two words of a row at once, for the words that come in pairs.
template <size_t Rows>
HWY_INLINE void multiply_narrow_tile(TileOperands& in, size_t b_step, Tile<Rows, 1>& sums) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  Tile<Rows, 2> halves;
  unrolled<Rows>([&](size_t r) HUNCH_INLINE_LAMBDA { halves[r][0] = halves[r][1] = splat(0); });
  for (size_t pairs = in.words / 2; pairs > 0; --pairs, in.a += 2, in.b += 2 * b_step) {
    const Vec lower = hn::InterleaveWholeLower(kTag, load(in.b), load(in.b + b_step));
    const Vec upper = hn::InterleaveWholeUpper(kTag, load(in.b), load(in.b + b_step));
    unrolled<Rows>([&](size_t r) HUNCH_INLINE_LAMBDA {
      double both = 0;
      hwy::CopyBytes<sizeof both>(in.a + r * in.a_stride, &both);
      const Vec x = hn::BitCast(kTag, hn::Set(hn::Repartition<double, Tag>(), both));
      halves[r][0] = hn::MulAdd(x, lower, halves[r][0]);
      halves[r][1] = hn::MulAdd(x, upper, halves[r][1]);
    });
  }
  unrolled<Rows>([&](size_t r) HUNCH_INLINE_LAMBDA {
    sums[r][0] = hn::Add(hn::ConcatEven(kTag, halves[r][1], halves[r][0]),
                         hn::ConcatOdd(kTag, halves[r][1], halves[r][0]));
  });
#else
  static_cast<void>(in), static_cast<void>(b_step), static_cast<void>(sums);
#endif
}

template <class Format, size_t Rows, size_t Vectors, bool Prefetches = false>
HWY_INLINE void multiply_tile(TileOperands in, Tile<Rows, Vectors>& tile) {
  Registers<Registers<typename Format::Sum, Vectors>, Rows> sums;
  unrolled<Rows>([&](size_t r) HUNCH_INLINE_LAMBDA {
    unrolled<Vectors>([&](size_t v) HUNCH_INLINE_LAMBDA { sums[r][v] = Format::zero(); });
  });
  const bool plain = Format::kPrecision == Precision::Fp32 && in.b_stride != 0;
  const size_t b_step = plain ? in.b_stride : Vectors * kLanes;
  const float* const end = in.b + in.words * b_step;
  // Or the loop below would get a way round it, which costs registers.
  HWY_ASSUME(in.b != end);
  if constexpr (kAvx512 && Vectors == 1 && Format::kPrecision == Precision::Fp32) {
    if (in.a_word_stride == 1) multiply_narrow_tile<Rows>(in, b_step, sums);
  }
  if constexpr (Format::kInPairs) {
    for (size_t pairs = in.words / 2; pairs > 0; --pairs) {
      Registers<Vec, 2 * Vectors> weights;
      unrolled<2 * Vectors>([&](size_t v)
                                HUNCH_INLINE_LAMBDA { weights[v] = load(in.b + v * kLanes); });
      if constexpr (Prefetches) {
        __builtin_prefetch(in.ahead, 0, 2);
        in.ahead += std::min<size_t>(64, 2 * in.ahead_step);
      }
      unrolled<Rows>([&](size_t r) HUNCH_INLINE_LAMBDA {
        const Vec x = splat(in.a[r * in.a_stride]);
        const Vec next = splat(in.a[r * in.a_stride + in.a_word_stride]);
        unrolled<Vectors>([&](size_t v) HUNCH_INLINE_LAMBDA {
          sums[r][v] = Format::dot_pair(x, weights[v], next, weights[Vectors + v], sums[r][v]);
        });
      });
      in.a += 2 * in.a_word_stride;
      in.b += 2 * Vectors * kLanes;
    }
  }
  while (in.b != end) {
    Registers<Vec, Vectors> weights;
    unrolled<Vectors>([&](size_t v) HUNCH_INLINE_LAMBDA { weights[v] = load(in.b + v * kLanes); });
    if constexpr (Prefetches) {
      __builtin_prefetch(in.ahead, 0, 2);
      in.ahead += in.ahead_step;
    }
    unrolled<Rows>([&](size_t r) HUNCH_INLINE_LAMBDA {
      const Vec x = splat(in.a[r * in.a_stride]);
      unrolled<Vectors>([&](size_t v) HUNCH_INLINE_LAMBDA {
        sums[r][v] = Format::dot(x, weights[v], sums[r][v]);
      });
    });
    in.a += in.a_word_stride;
    in.b += b_step;
  }
  unrolled<Rows>([&](size_t r) HUNCH_INLINE_LAMBDA {
    unrolled<Vectors>([&](size_t v)
                          HUNCH_INLINE_LAMBDA { tile[r][v] = Format::value(sums[r][v]); });
  });
}

/// Whether a product's last steps need the registers, and so run on the stored tile.
HWY_INLINE bool finishes_later(const Product& p) { return p.activation > Activation::Relu; }

template <Activation Kind, bool Rough>
void finish_rows(const Product& p, size_t at, size_t rows, size_t count) {
  float* const out = p.out;
  const float* const factor = p.factor;
  const float* const addend = p.addend;
  for (const size_t stride = p.out_stride; rows > 0; --rows, at += stride) {
    for (size_t i = 0; i < count; i += kLanes) {
      Vec y = activated<Kind, Rough>(load(out + at + i, count - i));
      if (factor != nullptr) y = hn::Mul(y, load(factor + at + i, count - i));
      if (addend != nullptr) y = hn::Add(y, load(addend + at + i, count - i));
      store(y, out + at + i, count - i);
    }
  }
}

HWY_NOINLINE inline void finish_stored(const Product& p, size_t at, size_t rows, size_t count) {
  with_activation(p.activation, [&]<Activation Kind>() HWY_ATTR {
    if (p.precision == Precision::Fp32) {
      finish_rows<Kind, false>(p, at, rows, count);
    } else {
      finish_rows<Kind, true>(p, at, rows, count);
    }
  });
}

/// The first `skip` rows are not stored: they belong to the tile before, which this one overlaps.
template <class Format, size_t Rows, size_t Vectors>
HWY_NOINLINE void product_tile(const Product& p, const TileOperands& in, size_t row, size_t skip,
                               size_t column) {
  Tile<Rows, Vectors> y;
  multiply_tile<Format, Rows, Vectors, Vectors == kPanelVectors>(in, y);

  // Only the last vector of the last panel can be partial.
  const size_t left = p.columns - column;
  const auto count = [left](size_t v) { return v + 1 < Vectors ? kLanes : left - v * kLanes; };
  const auto each = [&](const auto& visit) HUNCH_INLINE_LAMBDA {
    unrolled<Rows>([&](size_t r) HUNCH_INLINE_LAMBDA {
      unrolled<Vectors>([&](size_t v) HUNCH_INLINE_LAMBDA { visit(y[r][v], r, v); });
    });
  };
  if (const float* scales = p.row_scale; scales != nullptr) {
    each([&](Vec& sum, size_t r, size_t)
             HUNCH_INLINE_LAMBDA { sum = hn::Mul(sum, splat(scales[row + r])); });
  }
  const float* const bias = p.bias;
  if constexpr (Format::kPrecision == Precision::Int8) {
    const float* column_scales = p.packed_b + in.words * padded(p.columns) + column;
    const float* column_sums = column_scales + padded(p.columns);
    const float* offsets = p.row_offset + row;
    unrolled<Vectors>([&](size_t v) HUNCH_INLINE_LAMBDA {
      const Vec shift = bias == nullptr ? splat(0) : load(bias + column + v * kLanes, count(v));
      unrolled<Rows>([&](size_t r) HUNCH_INLINE_LAMBDA {
        y[r][v] = hn::MulAdd(hn::MulAdd(splat(offsets[r]), load(column_sums + v * kLanes), y[r][v]),
                             load(column_scales + v * kLanes), shift);
      });
    });
  } else if (bias != nullptr) {
    unrolled<Vectors>([&](size_t v) HUNCH_INLINE_LAMBDA {
      const Vec shift = load(bias + column + v * kLanes, count(v));
      unrolled<Rows>([&](size_t r) HUNCH_INLINE_LAMBDA { y[r][v] = hn::Add(y[r][v], shift); });
    });
  }
  if (p.activation == Activation::Relu)
    each([&](Vec& sum, size_t, size_t) HUNCH_INLINE_LAMBDA { sum = hn::Max(sum, splat(0)); });

  const size_t stride = p.out_stride;
  const size_t at = row * stride + column;
  const bool later = finishes_later(p);
  if (const float* factor = p.factor; factor != nullptr && !later) {
    each([&](Vec& sum, size_t r, size_t v) HUNCH_INLINE_LAMBDA {
      sum = hn::Mul(sum, load(factor + at + r * stride + v * kLanes, count(v)));
    });
  }
  if (const float* addend = p.addend; addend != nullptr && !later) {
    each([&](Vec& sum, size_t r, size_t v) HUNCH_INLINE_LAMBDA {
      sum = hn::Add(sum, load(addend + at + r * stride + v * kLanes, count(v)));
    });
  }
  float* const out = p.out + at;
  each([&](Vec& sum, size_t r, size_t v) HUNCH_INLINE_LAMBDA {
    if (r >= skip) store(sum, out + r * stride + v * kLanes, count(v));
  });
  if (later) finish_stored(p, at + skip * stride, Rows - skip, std::min(left, Vectors * kLanes));
}

template <class Format, size_t Vectors>
void product_panel(const Product& p, size_t column) {
  if constexpr (Vectors > 1) {
    if (vectors_for(p.columns - column) < Vectors) {
      product_panel<Format, Vectors - 1>(p, column);
      return;
    }
  }
  // Up to twelve independent sums are needed to cover the latency of two multiply-add units.
  constexpr size_t kShort = Vectors == 1 && Format::kNative ? 8 : 4;
  constexpr size_t kTall = Format::kNative ? kShort * 3 / 2 : kShort;
  const size_t words = word_count(p.depth, Format::kPrecision);
  TileOperands in = {p.a, p.a_stride, p.a_word_stride,
                     p.packed_b + column * (p.b_stride == 0 ? words : 1), words};
  in.b_stride = p.b_stride;
  // Between them, the tiles fetch the next panel. After a layer's last comes the next layer's
  // first.
  in.ahead = reinterpret_cast<const char*>(in.b + words * (p.b_stride == 0 ? kPanel : p.b_stride));
  in.ahead_step = std::min<size_t>(64, kPanel * sizeof(float) * kTall / p.rows + 1);

  for (size_t done = 0; done < p.rows; in.ahead += words * in.ahead_step) {
    const size_t left = p.rows - done;
    const bool tall = p.rows >= kTall && left > kShort && (left <= kTall || left > 2 * kShort);
    const size_t height = tall ? kTall : p.rows >= kShort ? kShort : 1;
    const size_t row = std::min(done, p.rows - height);
    in.a = p.a + row * p.a_stride;
    (tall         ? product_tile<Format, kTall, Vectors>
     : height > 1 ? product_tile<Format, kShort, Vectors>
                  : product_tile<Format, 1, Vectors>)(p, in, row, done - row, column);
    done = row + height;
  }
}

/// The right side of a product in fp32.
struct RightSide {
  const float* words;
  size_t stride;  ///< For Product::b_stride.
};

/// Packs the matrix into `room`, unless its rows are so close that a panel of them stays in the
/// first cache as it lies.
inline RightSide right_side(const Matrix& b, float* room) {
  constexpr size_t kCache = 8192;
  if (b.column_stride == 1 && b.columns % kLanes == 0 && b.depth * b.depth_stride <= kCache)
    return {b.source, b.depth_stride};
  pack(b, Precision::Fp32, room);
  return {room, 0};
}

inline void product(const Product& p) {
  if (p.rows == 0) return;
  const auto panel = p.precision == Precision::Fp32   ? product_panel<Fp32, kPanelVectors>
                     : p.precision == Precision::Bf16 ? product_panel<Bf16, kPanelVectors>
                                                      : product_panel<Int8, kPanelVectors>;
  for (size_t column = p.first_column; column < std::min(p.columns, p.last_column);
       column += kPanel)
    panel(p, column);
}

template <class Format>
double peak_loop_in(size_t iterations, float* sink) {
  constexpr size_t kSums = !Format::kNative ? 8 : kPanelVectors == 4 ? 24 : 12;
  // Each sum starts differently, or the compiler would keep only one.
  Registers<typename Format::Sum, kSums> sums;
  const Vec word = splat(*sink * 0.5F);
  unrolled<kSums>([&](size_t i) HUNCH_INLINE_LAMBDA {
    sums[i] = Format::dot(splat(static_cast<float>(i)), word, Format::zero());
  });
  for (size_t iteration = 0; iteration < iterations; ++iteration) {
    unrolled<kSums>([&](size_t i) HUNCH_INLINE_LAMBDA {
      if constexpr (Format::kInPairs) {
        sums[i] = Format::dot_pair(word, word, word, word, sums[i]);
      } else {
        sums[i] = Format::dot(word, word, sums[i]);
      }
    });
  }
  Vec total = splat(0);
  unrolled<kSums>([&](size_t i)
                      HUNCH_INLINE_LAMBDA { total = hn::Add(total, Format::value(sums[i])); });
  *sink = hn::ReduceSum(kTag, total);
  constexpr size_t kPerWord = size_t{1} << static_cast<int>(Format::kPrecision);
  return (Format::kInPairs ? 4.0 : 2.0) * kPerWord * kSums * kLanes *
         static_cast<double>(iterations);
}

/// A format without an instruction of its own has the peak of fp32.
inline double peak_loop(Precision precision, size_t iterations, float* sink) {
  if (precision == Precision::Int8 && (Int8::kNative || Int8::kInPairs))
    return peak_loop_in<Int8>(iterations, sink);
  if (precision == Precision::Bf16 && Bf16::kNative) return peak_loop_in<Bf16>(iterations, sink);
  return peak_loop_in<Fp32>(iterations, sink);
}

}  // namespace hunch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

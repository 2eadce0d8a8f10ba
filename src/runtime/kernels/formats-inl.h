// The three formats of a word, and how values get into them. The guard lets this file in once for
// each target.
#if defined(HUNCH_FORMATS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HUNCH_FORMATS_INL_H
#undef HUNCH_FORMATS_INL_H
#else
#define HUNCH_FORMATS_INL_H
#endif

#include "runtime/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hunch::HWY_NAMESPACE {

inline constexpr bool kNeon = (HWY_TARGET & HWY_ALL_NEON) != 0;
inline constexpr bool kAvx512 = !kNeon && kLanes == 16;

// A tile of a product stays in registers while a whole panel of b goes by. Its sums, one row of the
// panel and one word of a must fit: 24 + 4 + 1 of 32 registers, or 12 + 2 + 1 of 16.
inline constexpr size_t kPanelVectors = kAvx512 || kNeon ? 4 : 2;
inline constexpr size_t kPanel = kPanelVectors * kLanes;
static_assert(kWidestPanel % kPanel == 0);

constexpr size_t vectors_for(size_t columns) { return (columns + kLanes - 1) / kLanes; }

HWY_INLINE Bits bits_of(Vec v) { return hn::BitCast(kBits, v); }
HWY_INLINE Vec from_bits(Bits v) { return hn::BitCast(kTag, v); }

// dot() adds the products of the values in each word of `a` and `b` to that lane's sum. Without an
// instruction for it, the words are taken apart, which costs registers.

struct Fp32 {
  using Sum = Vec;
  static constexpr Precision kPrecision = Precision::Fp32;
  static constexpr bool kNative = true;
  static constexpr bool kInPairs = false;

  static HWY_INLINE Sum zero() { return splat(0); }
  static HWY_INLINE Sum dot(Vec a, Vec b, Sum sum) { return hn::MulAdd(a, b, sum); }
  static HWY_INLINE Vec value(Sum sum) { return sum; }
};

struct Bf16 : Fp32 {
  static constexpr Precision kPrecision = Precision::Bf16;
  static constexpr bool kNative = HWY_NATIVE_DOT_BF16 != 0;

  /// The halves of each word, as floats.
  static HWY_INLINE Vec low(Vec words) { return from_bits(hn::ShiftLeft<16>(bits_of(words))); }
  static HWY_INLINE Vec high(Vec words) {
    return from_bits(hn::And(bits_of(words), hn::Set(kBits, -65536)));
  }

  static HWY_INLINE Sum dot(Vec a, Vec b, Sum sum) {
#if HWY_NATIVE_DOT_BF16
    const hn::Repartition<hwy::bfloat16_t, Tag> halves;
    Vec unused = zero();
    return hn::ReorderWidenMulAccumulate(kTag, hn::BitCast(halves, a), hn::BitCast(halves, b), sum,
                                         unused);
#else
    return hn::MulAdd(low(a), low(b), hn::MulAdd(high(a), high(b), sum));
#endif
  }

  /// Rounds to the nearest.
  static HWY_INLINE Vec word(Vec low, Vec high) {
    const hn::RebindToUnsigned<Tag> whole;
    const auto half = hn::Set(whole, 0x8000U);
    return hn::BitCast(
        kTag, hn::OrAnd(hn::ShiftRight<16>(hn::Add(hn::BitCast(whole, low), half)),
                        hn::Add(hn::BitCast(whole, high), half), hn::Set(whole, 0xFFFF0000U)));
  }
};

/// `b` is signed. `a` is unsigned, except on NEON, whose dot product wants the two alike.
struct Int8 {
  using Sum = Bits;
  static constexpr Precision kPrecision = Precision::Int8;
  static constexpr bool kNative =
      HWY_TARGET == HWY_NEON_BF16 || (kAvx512 && HWY_TARGET != HWY_AVX3);
  static constexpr bool kSigned = kNeon;
  /// Before VNNI, x86 adds products in 16 bits, and widening them costs as much as making them. So
  /// two words go at a time. pack_int8() sees to it that they fit.
  static constexpr bool kInPairs = HWY_ARCH_X86 && !kNative && HWY_TARGET <= HWY_AVX2;

  static HWY_INLINE Sum zero() { return hn::Zero(kBits); }
  static HWY_INLINE Vec value(Sum sum) { return hn::ConvertTo(kTag, sum); }

#if HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3_DL && HWY_TARGET <= HWY_AVX2
  // Left to itself, the compiler keeps the ones in a register, and then spills and copies the sums.
  static HWY_INLINE Sum dot_pair(Vec a, Vec b, Vec next_a, Vec next_b, Sum sum) {
    using Raw = decltype(Bits::raw);
    alignas(64) static constexpr std::array<int16_t, 2 * kLanes> kOnes = [] {
      std::array<int16_t, 2 * kLanes> ones{};
      ones.fill(1);
      return ones;
    }();
    Raw first;
    Raw second;
    asm volatile(
        "vpmaddubsw %4, %3, %1\n vpmaddubsw %6, %5, %2\n vpaddw %2, %1, %1\n"
        "vpmaddwd %7, %1, %1\n vpaddd %1, %0, %0"
        : "+v"(sum.raw), "=&v"(first), "=&v"(second)
        : "v"(a.raw), "v"(b.raw), "v"(next_a.raw), "v"(next_b.raw), "m"(kOnes));
    return sum;
  }
#endif

  static HWY_INLINE Sum dot(Vec a, Vec b, Sum sum) {
#if HWY_TARGET == HWY_SCALAR
    for (int shift = 0; shift < 32; shift += 8) {
      const Bits left = hn::And(hn::ShiftRightSame(bits_of(a), shift), hn::Set(kBits, 255));
      const Bits right = hn::ShiftRight<24>(hn::ShiftLeftSame(bits_of(b), 24 - shift));
      sum = hn::Add(sum, hn::Mul(left, right));
    }
    return sum;
#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL && HWY_COMPILER_GCC_ACTUAL
    // Around the intrinsic, GCC copies every sum to another register and back.
    asm("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
    return sum;
#elif HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3_DL && HWY_TARGET <= HWY_AVX2
    return dot_pair(a, b, splat(0), b, sum);
#else
    const hn::Repartition<std::conditional_t<kSigned, int8_t, uint8_t>, Tag> left;
    const hn::Repartition<int8_t, Tag> right;
    return hn::SumOfMulQuadAccumulate(kBits, hn::BitCast(left, a), hn::BitCast(right, b), sum);
#endif
  }

  /// Adding this rounds to a whole number, which then sits in the low byte.
  static constexpr float kRounder = 12582912.0F;

  /// From four values that kRounder has been added to.
  static HWY_INLINE Vec word(Vec a, Vec b, Vec c, Vec d) {
    const Bits byte = hn::Set(kBits, 255);
    Bits all = hn::ShiftLeft<24>(bits_of(d));
    all = hn::OrAnd(all, bits_of(a), byte);
    all = hn::OrAnd(all, hn::ShiftLeft<8>(bits_of(b)), hn::ShiftLeft<8>(byte));
    return from_bits(hn::OrAnd(all, hn::ShiftLeft<16>(bits_of(c)), hn::ShiftLeft<16>(byte)));
  }
};

HWY_INLINE void transpose(Square& rows) {
#if HWY_TARGET != HWY_SCALAR
  HWY_UNROLL(4)
  for (size_t round = 1; round < kLanes; round *= 2) {
    Square next;
    HWY_UNROLL(8)
    for (size_t i = 0; i < kLanes / 2; ++i) {
      next[2 * i] = hn::InterleaveWholeLower(kTag, rows[i], rows[i + kLanes / 2]);
      next[2 * i + 1] = hn::InterleaveWholeUpper(kTag, rows[i], rows[i + kLanes / 2]);
    }
    HWY_UNROLL(16)
    for (size_t i = 0; i < kLanes; ++i) rows[i] = next[i];
  }
#else
  static_cast<void>(rows);
#endif
}

/// Where a packed matrix has a vector of columns, and how far it is to that of the next word.
struct Place {
  Place(size_t words, size_t columns, size_t column)
      : stride(std::min(kPanel, vectors_for(columns) * kLanes - column / kPanel * kPanel)),
        offset(column / kPanel * kPanel * words + column % kPanel) {}

  size_t stride;
  size_t offset;
};

/// Up to a vector of a row's values from `first` on, with zeros past its end.
HWY_INLINE Vec load_part(const float* row, size_t width, size_t first) {
  return first < width ? load(row + first, width - first) : splat(0);
}

/// Packs the words that `read(line, first)` gives: those of a column from a depth on if the matrix
/// is `transposed`, and else those of a depth from a column on.
HWY_INLINE void pack_words(size_t words, size_t columns, bool transposed, float* packed,
                           const auto& read) {
  for (size_t column = 0; column < columns; column += kLanes) {
    const Place place(words, columns, column);
    float* out = packed + place.offset;
    for (size_t word = 0; !transposed && word < words; ++word)
      // NOLINTNEXTLINE(readability-suspicious-call-argument): the order depends on `transposed`.
      store(read(word, column), out + word * place.stride);
    for (size_t word = 0; transposed && word < words; word += kLanes) {
      Square square;
      HWY_UNROLL(16)
      for (size_t i = 0; i < kLanes; ++i)
        square[i] = column + i < columns ? read(column + i, word) : splat(0);
      transpose(square);
      HWY_UNROLL(16)
      for (size_t i = 0; i < kLanes; ++i) {
        if (word + i < words) store(square[i], out + (word + i) * place.stride);
      }
    }
  }
}

/// Four weights meet in a sum of 16 bits: those in the same half of a pair of words. A column is
/// scaled so that neither their positive nor their negative ones add up to more than 126, or 128
/// once rounded. 255 times that fits, so every CPU gets the same sums. Weights are packed once, so
/// this need not be quick.
inline void pack_int8(const Matrix& m, float* packed) {
  const size_t words = word_count(m.depth, Precision::Int8);
  float* scales = packed + words * padded(m.columns);
  float* sums = scales + padded(m.columns);
  const hn::RebindToSigned<Tag> integers;
  const auto spread =
      hn::Mul(hn::Iota(integers, 0), hn::Set(integers, static_cast<int32_t>(m.column_stride)));
  for (size_t column = 0; column < m.columns; column += kLanes) {
    const auto row = [&](size_t k) HWY_ATTR {
      if (k >= m.depth) return splat(0);
      return hn::GatherIndexN(kTag, m.source + k * m.depth_stride + column * m.column_stride,
                              spread, m.columns - column);
    };
    Vec largest = splat(std::numeric_limits<float>::min() * 128);
    for (size_t word = 0; word < words; word += 2) {
      for (const size_t half : {size_t{0}, 2 * words}) {
        Vec above = splat(0);
        Vec below = splat(0);
        for (size_t k = half + word; k < half + std::min(word + 2, words); ++k) {
          for (const Vec weight : {row(k), row(k + words)}) {
            above = hn::Add(above, hn::Max(weight, splat(0)));
            below = hn::Sub(below, hn::Min(weight, splat(0)));
          }
        }
        largest = hn::Max(largest, hn::Max(above, below));
      }
    }
    const Vec inverse = hn::Div(splat(126), largest);
    Vec sum = splat(0);
    const auto rounded = [&](size_t k) HWY_ATTR {
      // A multiply-add is fused on only some CPUs, which would round the odd weight otherwise.
      const Vec whole = hn::Round(hn::Mul(row(k), inverse));
      sum = hn::Add(sum, whole);
      return hn::Add(whole, splat(Int8::kRounder));
    };
    const Place place(words, m.columns, column);
    for (size_t word = 0; word < words; ++word) {
      store(Int8::word(rounded(word), rounded(word + words), rounded(word + 2 * words),
                       rounded(word + 3 * words)),
            packed + place.offset + word * place.stride);
    }
    store(hn::Div(largest, splat(126)), scales + column);
    store(sum, sums + column);
  }
}

inline void pack(const Matrix& matrix, Precision precision, float* packed) {
  if (precision == Precision::Int8) {
    pack_int8(matrix, packed);
    return;
  }
  const auto [source, depth, columns, depth_stride, column_stride] = matrix;
  const size_t words = word_count(depth, precision);
  const auto along_depth = [=](size_t column, size_t k) HWY_ATTR {
    return load_part(source + column * column_stride, depth, k);
  };
  const auto across = [=](size_t k, size_t column) HWY_ATTR {
    return k < depth ? load(source + k * depth_stride + column, columns - column) : splat(0);
  };
  if (precision == Precision::Fp32 && column_stride == 1) {
    pack_words(words, columns, false, packed, across);
  } else if (precision == Precision::Fp32) {
    pack_words(words, columns, true, packed, along_depth);
  } else if (column_stride == 1) {
    pack_words(words, columns, false, packed, [=](size_t word, size_t column) HWY_ATTR {
      return Bf16::word(across(word, column), across(word + words, column));
    });
  } else {
    pack_words(words, columns, true, packed, [=](size_t column, size_t word) HWY_ATTR {
      return Bf16::word(along_depth(column, word), along_depth(column, word + words));
    });
  }
}

/// Up to a vector's worth of rows from `first` on. A row's range always takes in zero, which is
/// then exact. It spans 254 steps, so that the rounded zero point cannot push either end out of a
/// byte.
HWY_INLINE void quantize_rows(const Narrowing& n, size_t first, size_t rows, const Moments& m) {
  const size_t width = n.rows.width;
  const float* x = n.rows.x + first * width;
  Square lows;
  Square highs;
  for (size_t row = 0; row < kLanes; ++row) {
    Vec low = splat(0);
    Vec high = splat(1e-30F);
    size_t i = row < rows ? 0 : width;
    for (; i + 4 * kLanes <= width; i += 4 * kLanes) {
      const float* at = x + row * width + i;
      const std::array v = {load(at), load(at + kLanes), load(at + 2 * kLanes),
                            load(at + 3 * kLanes)};
      low = hn::Min(low, hn::Min(hn::Min(v[0], v[1]), hn::Min(v[2], v[3])));
      high = hn::Max(high, hn::Max(hn::Max(v[0], v[1]), hn::Max(v[2], v[3])));
    }
    for (; i < width; i += kLanes) {
      const Vec v = load(x + row * width + i, width - i);
      low = hn::Min(low, v);
      high = hn::Max(high, v);
    }
    lows[row] = low;
    highs[row] = high;
  }
  const Vec least = reduce_each(lows, [](Vec a, Vec b) HWY_ATTR { return hn::Min(a, b); });
  const Vec most = reduce_each(highs, [](Vec a, Vec b) HWY_ATTR { return hn::Max(a, b); });
  const Vec step = hn::Mul(hn::Sub(most, least), splat(1.0F / 254));
  const Vec inverse = hn::Div(splat(1), step);
  const Vec shift = hn::Add(splat(Int8::kRounder - (Int8::kSigned ? 128 : 0)),
                            hn::NegMulAdd(least, inverse, splat(0.5F)));
  const Vec scale = load(m.scales.data());
  store(hn::Mul(step, scale), n.scales + first, rows);
  store(
      hn::Mul(hn::MulSub(hn::Sub(splat(Int8::kRounder), shift), step, load(m.means.data())), scale),
      n.offsets + first, rows);

  std::array<float, kLanes> inverses;
  std::array<float, kLanes> shifts;
  store(inverse, inverses.data());
  store(shift, shifts.data());
  const size_t count = word_count(width, Precision::Int8);
  float* words = n.words + first * count;
  for (size_t row = 0; row < rows; ++row, x += width, words += count) {
    const auto rounded = [a = splat(inverses[row]), b = splat(shifts[row])](Vec v)
                             HWY_ATTR { return hn::MulAdd(v, a, b); };
    const auto whole = [&](size_t at) HWY_ATTR { return rounded(load(x + at)); };
    const auto part = [&](size_t at) HWY_ATTR { return rounded(load_part(x, width, at)); };
    size_t i = 0;
    for (; i + 3 * count + kLanes <= width; i += kLanes)
      store(Int8::word(whole(i), whole(i + count), whole(i + 2 * count), whole(i + 3 * count)),
            words + i);
    for (; i < count; i += kLanes)
      store(Int8::word(part(i), part(i + count), part(i + 2 * count), part(i + 3 * count)),
            words + i, count - i);
  }
}

inline void narrow(const Narrowing& n) {
  const size_t width = n.rows.width;
  const size_t count = word_count(width, n.precision);
  for (size_t first = 0; first < n.rows.rows; first += kLanes) {
    const size_t rows = std::min(kLanes, n.rows.rows - first);
    const Moments m = n.normalize ? Moments(n.rows, first) : Moments();
    if (n.precision == Precision::Fp32) store(load(m.scales.data()), n.scales + first, rows);
    if (n.precision == Precision::Int8) quantize_rows(n, first, rows, m);
    for (size_t row = 0; n.precision == Precision::Bf16 && row < rows; ++row) {
      const float* x = n.rows.x + (first + row) * width;
      float* words = n.words + (first + row) * count;
      const Vec scale = splat(m.scales[row]);
      const Vec shift = splat(-m.means[row] * m.scales[row]);
      const auto part = [&](size_t at)
                            HWY_ATTR { return hn::MulAdd(load_part(x, width, at), scale, shift); };
      for (size_t i = 0; i < count; i += kLanes)
        store(Bf16::word(part(i), part(i + count)), words + i, count - i);
    }
  }
}

}  // namespace hunch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

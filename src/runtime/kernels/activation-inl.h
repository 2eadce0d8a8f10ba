// Vectors, and the functions of one value. The guard lets this file in once for each target.
#if defined(HUNCH_ACTIVATION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HUNCH_ACTIVATION_INL_H
#undef HUNCH_ACTIVATION_INL_H
#else
#define HUNCH_ACTIVATION_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <array>
#include <numbers>

#include "runtime/kernels/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace hunch::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::ScalableTag<float>;
using Vec = hn::Vec<Tag>;
using Bits = hn::Vec<hn::RebindToSigned<Tag>>;

/// Not std::array, whose constructor is compiled for the baseline CPU and so cannot make Arm's
/// vectors.
template <class T, size_t Count>
using Registers = T[Count];  // NOLINT(modernize-avoid-c-arrays)

inline constexpr Tag kTag;
inline constexpr hn::RebindToSigned<Tag> kBits;
inline constexpr size_t kLanes = hn::MaxLanes(kTag);
static_assert(kWidestVector % kLanes == 0);

HWY_INLINE Vec splat(float value) { return hn::Set(kTag, value); }

/// Up to a vector's worth of `count` values; the other lanes are `rest`.
HWY_INLINE Vec load(const float* from, size_t count = kLanes, float rest = 0) {
  return HWY_LIKELY(count >= kLanes) ? hn::LoadU(kTag, from)
                                     : hn::LoadNOr(splat(rest), kTag, from, count);
}

HWY_INLINE void store(Vec v, float* to, size_t count = kLanes) {
  if (HWY_LIKELY(count >= kLanes)) {
    hn::StoreU(v, kTag, to);
  } else {
    hn::StoreN(v, kTag, to, count);
  }
}

HWY_INLINE void add_to(Vec v, float* to, size_t count) {
  store(hn::Add(v, load(to, count)), to, count);
}

/// Highest power first.
template <size_t Count>
HWY_INLINE Vec polynomial(Vec x, const std::array<float, Count>& terms) {
  Vec sum = splat(terms[0]);
  HWY_UNROLL(8)
  for (size_t i = 1; i < Count; ++i) sum = hn::MulAdd(sum, x, splat(terms[i]));
  return sum;
}

// The `Rough` forms are for bf16 and int8, and err by less than those do. The polynomials are
// minimax fits.

/// e^x for x up to 88, to one part in five million, or roughly to one in ten thousand. It bottoms
/// out at e^-60 rather than going through the denormal numbers, which are slow.
template <bool Rough>
HWY_INLINE Vec exponential(Vec x) {
  // Adding 1.5 * 2^23 rounds to a whole number, which then sits in the low bits.
  const Vec rounder = splat(12582912.0F);
  const Vec log2e = splat(std::numbers::log2e_v<float>);
  x = hn::Max(x, splat(-60));
  const Vec shifted = hn::MulAdd(x, log2e, rounder);
  const Vec r = hn::MulAdd(x, log2e, hn::Sub(rounder, shifted));
  // NOLINTBEGIN(modernize-use-std-numbers): fitted, and only near ln 2.
  const Vec power =
      Rough ? polynomial(r, std::array{0.0551717934F, 0.242611495F, 0.693260999F, 0.999928052F})
            : polynomial(r, std::array{0.00132764836F, 0.00967554537F, 0.0555071328F, 0.240221196F,
                                       0.693146967F, 1.00000007F});
  // NOLINTEND(modernize-use-std-numbers)
  const Bits exponent = hn::ShiftLeft<23>(hn::BitCast(kBits, shifted));
  return hn::BitCast(kTag, hn::Add(hn::BitCast(kBits, power), exponent));
}

template <bool Rough>
HWY_INLINE Vec sigmoid(Vec x) {
  return hn::Div(splat(1), hn::Add(splat(1), exponential<Rough>(hn::Min(hn::Neg(x), splat(60)))));
}

/// The normal distribution's share below x, through formula 7.1.26 of Abramowitz and Stegun.
HWY_INLINE Vec normal_share(Vec x) {
  const Vec z = hn::Mul(hn::Abs(x), splat(std::numbers::sqrt2_v<float> / 2));
  const Vec t = hn::Div(splat(1), hn::MulAdd(z, splat(0.3275911F), splat(1)));
  const Vec series = polynomial(
      t, std::array{1.061405429F, -1.453152027F, 1.421413741F, -0.284496736F, 0.254829592F, 0.0F});
  const Vec tail =
      hn::Mul(hn::Mul(series, splat(0.5F)), exponential<false>(hn::Neg(hn::Mul(z, z))));
  return hn::IfThenElse(hn::Lt(x, splat(0)), tail, hn::Sub(splat(1), tail));
}

/// A GELU to within 0.0003.
HWY_INLINE Vec rough_gelu(Vec x) {
  const Vec low = hn::Max(x, splat(-4));
  const Vec held = hn::Min(low, splat(4));
  const Vec odd =
      polynomial(hn::Mul(held, held),
                 std::array{2.2588213e-08F, -1.5888274e-06F, 4.77638927e-05F, -0.00081218754F,
                            0.00876369135F, -0.0645544131F, 0.397870267F});
  return hn::Mul(low, hn::MulAdd(odd, held, splat(0.5F)));
}

template <Activation Kind, bool Rough>
HWY_INLINE Vec activated(Vec x) {
  if constexpr (Kind == Activation::Relu) return hn::Max(x, splat(0));
  if constexpr (Kind == Activation::Gelu)
    return Rough ? rough_gelu(x) : hn::Mul(x, normal_share(x));
  if constexpr (Kind == Activation::Silu) return hn::Mul(x, sigmoid<Rough>(x));
  if constexpr (Kind == Activation::Sigmoid) return sigmoid<Rough>(x);
  if constexpr (Kind == Activation::Tanh) return hn::Tanh(kTag, x);
  if constexpr (Kind == Activation::Softplus)
    return hn::Add(hn::Max(x, splat(0)), hn::Log1p(kTag, exponential<Rough>(hn::Neg(hn::Abs(x)))));
  return x;
}

/// Calls visit<Kind>(), so that the choice is made outside its loop.
HWY_INLINE void with_activation(Activation activation, const auto& visit) {
  switch (activation) {
    case Activation::None: visit.template operator()<Activation::None>(); break;
    case Activation::Relu: visit.template operator()<Activation::Relu>(); break;
    case Activation::Gelu: visit.template operator()<Activation::Gelu>(); break;
    case Activation::Silu: visit.template operator()<Activation::Silu>(); break;
    case Activation::Sigmoid: visit.template operator()<Activation::Sigmoid>(); break;
    case Activation::Tanh: visit.template operator()<Activation::Tanh>(); break;
    case Activation::Softplus: visit.template operator()<Activation::Softplus>(); break;
  }
}

inline void activate(const float* x, size_t count, Activation activation, float* out) {
  with_activation(activation, [=]<Activation Kind>() HWY_ATTR {
    for (size_t i = 0; i < count; i += kLanes)
      store(activated<Kind, false>(load(x + i, count - i)), out + i, count - i);
  });
}

}  // namespace hunch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

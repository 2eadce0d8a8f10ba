// The kernels of the backward pass. The guard lets this file in once for each target.
#if defined(HUNCH_GRADIENT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HUNCH_GRADIENT_INL_H
#undef HUNCH_GRADIENT_INL_H
#else
#define HUNCH_GRADIENT_INL_H
#endif

#include "runtime/kernels/product-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hunch::HWY_NAMESPACE {

template <Activation Kind>
HWY_INLINE Vec slope(Vec x) {
  const Vec one = splat(1);
  if constexpr (Kind == Activation::Relu) return hn::IfThenElseZero(hn::Gt(x, splat(0)), one);
  if constexpr (Kind == Activation::Gelu) {
    constexpr float kPeak = std::numbers::inv_sqrtpi_v<float> / std::numbers::sqrt2_v<float>;
    const Vec bell = exponential<false>(hn::Mul(hn::Mul(x, x), splat(-0.5F)));
    return hn::MulAdd(hn::Mul(x, splat(kPeak)), bell, normal_share(x));
  }
  if constexpr (Kind == Activation::Tanh) {
    const Vec y = activated<Kind, false>(x);
    return hn::NegMulAdd(y, y, one);
  }
  const Vec s = sigmoid<false>(x);
  if constexpr (Kind == Activation::Silu) return hn::Mul(s, hn::MulAdd(x, hn::Sub(one, s), one));
  if constexpr (Kind == Activation::Sigmoid) return hn::Mul(s, hn::Sub(one, s));
  return Kind == Activation::Softplus ? s : one;
}

inline void activation_gradient(const float* x, size_t count, Activation activation,
                                float* gradient) {
  with_activation(activation, [=]<Activation Kind>() HWY_ATTR {
    for (size_t i = 0; i < count; i += kLanes) {
      const size_t left = count - i;
      store(hn::Mul(load(gradient + i, left), slope<Kind>(load(x + i, left))), gradient + i, left);
    }
  });
}

inline void norm_gradient(const Norm& norm, const float* gain, const float* d_out, bool accumulates,
                          float* d_x, float* d_gain, float* d_bias) {
  const size_t width = norm.width;
  const Vec share = splat(1 / static_cast<float>(width));
  for (size_t first = 0; first < norm.rows; first += kLanes) {
    const size_t rows = std::min(kLanes, norm.rows - first);
    const Moments m(norm, first);
    const auto at = [&](size_t row, size_t i) { return (first + row) * width + i; };
    const auto plain = [&](size_t row, size_t i) HWY_ATTR {
      return hn::Mul(hn::Sub(load(norm.x + at(row, i), width - i), splat(m.means[row])),
                     splat(m.scales[row]));
    };
    const auto gain_at = [&](size_t i) HWY_ATTR {
      return gain == nullptr ? splat(1) : load(gain + i, width - i);
    };

    // The part of each row's gradient that would only shift it, and the part that would scale it.
    Square shifting;
    Square scaling;
    for (size_t row = 0; row < kLanes; ++row) {
      Vec sum = splat(0);
      Vec along = splat(0);
      for (size_t i = 0; row < rows && i < width; i += kLanes) {
        const Vec d = hn::Mul(load(d_out + at(row, i), width - i), gain_at(i));
        sum = hn::Add(sum, d);
        along = hn::MulAdd(d, plain(row, i), along);
      }
      shifting[row] = sum;
      scaling[row] = along;
    }
    std::array<float, kLanes> shifts{};
    std::array<float, kLanes> alongs;
    if (norm.kind == NormKind::Layer) store(hn::Mul(sum_each(shifting), share), shifts.data());
    store(hn::Mul(sum_each(scaling), share), alongs.data());

    for (size_t i = 0; i < width; i += kLanes) {
      const size_t left = width - i;
      const Vec factor = gain_at(i);
      Vec gain_sum = splat(0);
      Vec bias_sum = splat(0);
      for (size_t row = 0; row < rows; ++row) {
        const Vec y = plain(row, i);
        const Vec d = load(d_out + at(row, i), left);
        const Vec rest =
            hn::NegMulAdd(y, splat(alongs[row]), hn::MulSub(d, factor, splat(shifts[row])));
        const Vec before = accumulates ? load(d_x + at(row, i), left) : splat(0);
        store(hn::MulAdd(rest, splat(m.scales[row]), before), d_x + at(row, i), left);
        gain_sum = hn::MulAdd(d, y, gain_sum);
        bias_sum = hn::Add(bias_sum, d);
      }
      if (d_gain != nullptr) add_to(gain_sum, d_gain + i, left);
      if (d_bias != nullptr) add_to(bias_sum, d_bias + i, left);
    }
  }
}

inline void add_rows(const float* a, const float* b, size_t rows, size_t width, float* out) {
  // A few rows at a time, so that the columns after the first find them in the first cache.
  constexpr size_t kBlock = 16;
  for (size_t first = 0; first < rows; first += kBlock) {
    for (size_t i = 0; i < width; i += kLanes) {
      Vec sum = splat(0);
      for (size_t row = first; row < std::min(rows, first + kBlock); ++row) {
        const Vec v = load(a + row * width + i, width - i);
        sum = b == nullptr ? hn::Add(sum, v)
                           : hn::MulAdd(v, load(b + row * width + i, width - i), sum);
      }
      add_to(sum, out + i, width - i);
    }
  }
}

/// `Vectors` of a row's gradient, or fewer values than that if `count` says so.
template <size_t Vectors>
HWY_INLINE void embed_gradient_part(const float* d_out, size_t width,
                                    std::span<const int32_t> indices, size_t count,
                                    float* d_table) {
  const size_t last = Vectors == 1 ? count : kLanes;
  Registers<Vec, Vectors> parts;
  unrolled<Vectors>([&](size_t v)
                        HUNCH_INLINE_LAMBDA { parts[v] = load(d_out + v * kLanes, last); });
  for (const int32_t index : indices) {
    if (index < 0) continue;
    unrolled<Vectors>([&](size_t v) HUNCH_INLINE_LAMBDA {
      add_to(parts[v], d_table + index * width + v * kLanes, last);
    });
  }
}

inline void embed_gradient(const float* d_out, size_t width, const int32_t* indices, size_t rows,
                           size_t slots, float* d_table) {
  if (width == 1 && slots == 1) {
    for (size_t row = 0; row < rows; ++row) {
      if (indices[row] >= 0) d_table[indices[row]] += d_out[row];
    }
    return;
  }
  for (size_t row = 0; row < rows; ++row, indices += slots, d_out += width) {
    const std::span used(indices, used_slots(indices, slots));
    for (size_t i = 0; i < width;) {
      const size_t left = width - i;
      const size_t vectors = left >= 8 * kLanes ? 8 : left >= 4 * kLanes ? 4 : 1;
      if (vectors == 8) embed_gradient_part<8>(d_out + i, width, used, left, d_table + i);
      if (vectors == 4) embed_gradient_part<4>(d_out + i, width, used, left, d_table + i);
      if (vectors == 1) embed_gradient_part<1>(d_out + i, width, used, left, d_table + i);
      i += vectors * kLanes;
    }
  }
}

inline void scan_gradient(const Scan& scan, const float* d_out,
                          std::span<float* const, 5> gradients, float* scratch) {
  enum Operand : uint8_t { X, Steps, Rates, Write, Read };
  const Sequence& s = scan.sequence;
  const size_t states = scan.states;
  // The state before each turn.
  const auto state = [&](size_t turn, size_t n) { return scratch + (turn * states + n) * kLanes; };
  for (size_t i = 0; i < s.width; i += kLanes) {
    const size_t left = s.width - i;
    const auto rate = [&](size_t n) HWY_ATTR { return load(scan.rates + n * s.width + i, left); };
    std::fill_n(scratch, states * kLanes, 0.0F);
    for (size_t turn = 0; turn < s.tokens; ++turn) {
      const size_t token = s.token(turn);
      const Vec step = load(scan.steps + token * s.width + i, left);
      const Vec drive = hn::Mul(step, load(s.x + token * s.width + i, left));
      for (size_t n = 0; n < states; ++n) {
        const Vec kept = exponential<false>(hn::Mul(hn::Neg(step), rate(n)));
        store(hn::MulAdd(kept, load(state(turn, n)),
                         hn::Mul(drive, splat(scan.write[token * states + n]))),
              state(turn + 1, n));
      }
    }

    Registers<Vec, Scan::kMostStates> d_states;
    for (size_t n = 0; n < states; ++n) d_states[n] = splat(0);
    for (size_t turn = s.tokens; turn-- > 0;) {
      const size_t token = s.token(turn);
      const size_t at = token * s.width + i;
      const Vec step = load(scan.steps + at, left);
      const Vec x = load(s.x + at, left);
      const Vec d_y = load(d_out + at, left);
      Vec d_drive = splat(0);
      Vec d_step = splat(0);
      for (size_t n = 0; n < states; ++n) {
        const size_t gate = token * states + n;
        const Vec d_state = hn::MulAdd(d_y, splat(scan.read[gate]), d_states[n]);
        gradients[Read][gate] += hn::ReduceSum(kTag, hn::Mul(d_y, load(state(turn + 1, n))));
        gradients[Write][gate] += hn::ReduceSum(kTag, hn::Mul(d_state, hn::Mul(step, x)));
        d_drive = hn::MulAdd(d_state, splat(scan.write[gate]), d_drive);
        d_states[n] = hn::Mul(d_state, exponential<false>(hn::Mul(hn::Neg(step), rate(n))));
        const Vec d_exponent = hn::Mul(d_states[n], load(state(turn, n)));
        d_step = hn::NegMulAdd(d_exponent, rate(n), d_step);
        add_to(hn::Mul(hn::Neg(step), d_exponent), gradients[Rates] + n * s.width + i, left);
      }
      add_to(hn::Mul(d_drive, step), gradients[X] + at, left);
      add_to(hn::MulAdd(d_drive, x, d_step), gradients[Steps] + at, left);
    }
  }
}

}  // namespace hunch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

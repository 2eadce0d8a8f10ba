// Attention in one kernel, and its gradient in another. The guard lets this file in once for each
// target.
#if defined(HUNCH_ATTENTION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HUNCH_ATTENTION_INL_H
#undef HUNCH_ATTENTION_INL_H
#else
#define HUNCH_ATTENTION_INL_H
#endif

#include "runtime/kernels/bf16_attention-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hunch::HWY_NAMESPACE {

inline void attend_in_fp32(HeadBlock h) {
  pack(h.transposed(h.a.keys), Precision::Fp32, h.keys);
  const RightSide values = right_side(h.by_key(h.a.values), h.values);
  while (h.next()) {
    fp32_weights(h);
    mix_values(h, values, h.a.key_count, Precision::Fp32);
  }
}

inline void attention(const Attention& a) {
  const size_t last_head = std::min(a.heads, a.last_head);
#if HWY_NATIVE_DOT_BF16
  if (suits_bf16(a)) {
    const ScoreWords scores(a, a.queries, a.keys, room_for_words(a));
    for (size_t head = a.first_head; head < last_head; ++head) {
      if (!attend_in_bf16({a, head}, scores)) attend_in_fp32({a, head});
    }
    return;
  }
#endif
  for (size_t head = a.first_head; head < last_head; ++head) attend_in_fp32({a, head});
}

/// Turns `d_scores` from the gradient by the weights into that by the scores before their scale.
/// The weights are left with their shares multiplied in.
inline void fp32_score_gradients(const HeadBlock& h, float* d_scores, float* d_bias) {
  const size_t keys = h.a.key_count;
  const Vec scale = splat(h.a.scale);
  for (size_t row = 0; row < h.rows; ++row) {
    float* weights = h.weights + row * h.stride;
    float* d = d_scores + row * h.stride;
    const Vec share = splat(h.shares[row]);
    Vec mean = splat(0);
    for (size_t i = 0; i < keys; i += kLanes)
      mean = hn::MulAdd(load(weights + i), load(d + i, keys - i), mean);
    mean = hn::Mul(hn::SumOfLanes(kTag, mean), share);
    for (size_t i = 0; i < keys; i += kLanes) {
      const Vec p = hn::Mul(load(weights + i), share);
      const Vec d_score = hn::Mul(p, hn::Sub(load(d + i, keys - i), mean));
      store(p, weights + i);
      store(hn::Mul(d_score, scale), d + i);
      if (d_bias != nullptr) add_to(d_score, d_bias + row * keys + i, keys - i);
    }
  }
}

inline void attention_gradient_in_fp32(const Attention& a, const AttentionGradients& d) {
  const size_t keys = a.key_count;
  const size_t size = a.head_size;
  for (size_t head = 0; head < a.heads; ++head) {
    HeadBlock h(a, head);
    float* d_scores = h.rest;
    float* plain_keys = d_scores + kQueryBlock * h.stride;
    float* by_query = plain_keys + packed_size(keys, size);
    pack(h.transposed(a.keys), Precision::Fp32, h.keys);
    pack(h.transposed(a.values), Precision::Fp32, h.values);
    const RightSide by_key = right_side(h.by_key(a.keys), plain_keys);
    while (h.next()) {
      fp32_weights(h);
      product({d.out + h.at(), h.width, h.values, h.rows, size, keys, d_scores, h.stride});
      fp32_score_gradients(h, d_scores, h.part_of(d.bias));
      product({.a = d_scores,
               .a_stride = h.stride,
               .packed_b = by_key.words,
               .rows = h.rows,
               .depth = keys,
               .columns = size,
               .out = d.queries + h.at(),
               .out_stride = h.width,
               .b_stride = by_key.stride});
      add_to_keys(h, d_scores, right_side(h.by_query(a.queries), by_query), Precision::Fp32,
                  d.keys);
      add_to_keys(h, h.weights, right_side(h.by_query(d.out), by_query), Precision::Fp32, d.values);
    }
  }
}

/// The weights are computed again rather than kept, so they never leave the first cache.
inline void attention_gradient(const Attention& a, const AttentionGradients& d) {
#if HWY_NATIVE_DOT_BF16
  if (suits_bf16(a)) {
    attention_gradient_in_bf16(a, d);
    return;
  }
#endif
  attention_gradient_in_fp32(a, d);
}

}  // namespace hunch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

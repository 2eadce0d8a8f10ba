// Attention biases that are looked up for each pair. The guard lets this file in once for each
// target.
#if defined(HUNCH_PAIRS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HUNCH_PAIRS_INL_H
#undef HUNCH_PAIRS_INL_H
#else
#define HUNCH_PAIRS_INL_H
#endif

#include "runtime/kernels/product-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hunch::HWY_NAMESPACE {

// A table's row has the heads side by side, and a bias has the keys side by side. So four heads of
// four keys are moved at a time, and transposed on the way.

inline constexpr hn::CappedTag<float, 4> kQuadTag;
inline constexpr size_t kQuad = hn::MaxLanes(kQuadTag);
using Quads = Registers<hn::Vec<decltype(kQuadTag)>, kQuad>;

HWY_INLINE void transpose_quads(Quads& rows) {
#if HWY_TARGET != HWY_SCALAR
  HWY_UNROLL(2)
  for (int round = 0; round < 2; ++round) {
    const Quads next = {hn::InterleaveLower(kQuadTag, rows[0], rows[2]),
                        hn::InterleaveUpper(kQuadTag, rows[0], rows[2]),
                        hn::InterleaveLower(kQuadTag, rows[1], rows[3]),
                        hn::InterleaveUpper(kQuadTag, rows[1], rows[3])};
    unrolled<kQuad>([&](size_t i) HUNCH_INLINE_LAMBDA { rows[i] = next[i]; });
  }
#else
  static_cast<void>(rows);
#endif
}

/// Calls four(relations, head, at) for each whole block of heads and keys, and one(relation, head,
/// at) for what is left. `at` is the place in the bias of the first head and key.
HWY_INLINE void for_each_pair(const Pairs& pairs, const auto& four, const auto& one) {
  const auto [all, stride, count, heads] = pairs;
  const size_t blocked_heads = heads / kQuad * kQuad;
  const size_t blocked_keys = count / kQuad * kQuad;
  for (size_t query = 0; query < count; ++query) {
    const int32_t* relations = all + query * stride;
    for (size_t head = 0; head < heads; ++head) {
      const size_t at = (head * count + query) * count;
      const size_t blocked = head < blocked_heads ? blocked_keys : 0;
      for (size_t key = 0; head % kQuad == 0 && key < blocked; key += kQuad)
        four(relations + key, head, at + key);
      for (size_t key = blocked; key < count; ++key) one(relations[key], head, at + key);
    }
  }
}

inline void look_up_biases(const Pairs& pairs, const float* table, float* bias) {
  const size_t heads = pairs.heads;
  const size_t plane = pairs.count * pairs.count;
  const auto four = [=](const int32_t* relations, size_t head, size_t at) HUNCH_INLINE_LAMBDA {
    Quads block;
    unrolled<kQuad>([&](size_t i) HUNCH_INLINE_LAMBDA {
      block[i] = hn::LoadU(kQuadTag, table + relations[i] * heads + head);
    });
    transpose_quads(block);
    unrolled<kQuad>([&](size_t i) HUNCH_INLINE_LAMBDA {
      hn::StoreU(block[i], kQuadTag, bias + at + i * plane);
    });
  };
  for_each_pair(pairs, four, [=](int32_t relation, size_t head, size_t at) HUNCH_INLINE_LAMBDA {
    bias[at] = table[relation * heads + head];
  });
}

inline void look_up_biases_gradient(const Pairs& pairs, const float* d_bias, float* d_table) {
  const size_t heads = pairs.heads;
  const size_t plane = pairs.count * pairs.count;
  const auto four = [=](const int32_t* relations, size_t head, size_t at) HUNCH_INLINE_LAMBDA {
    Quads block;
    unrolled<kQuad>([&](size_t i) HUNCH_INLINE_LAMBDA {
      block[i] = hn::LoadU(kQuadTag, d_bias + at + i * plane);
    });
    transpose_quads(block);
    unrolled<kQuad>([&](size_t i) HUNCH_INLINE_LAMBDA {
      float* row = d_table + relations[i] * heads + head;
      hn::StoreU(hn::Add(hn::LoadU(kQuadTag, row), block[i]), kQuadTag, row);
    });
  };
  for_each_pair(pairs, four, [=](int32_t relation, size_t head, size_t at) HUNCH_INLINE_LAMBDA {
    d_table[relation * heads + head] += d_bias[at];
  });
}

}  // namespace hunch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

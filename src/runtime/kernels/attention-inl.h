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

// The scale and the bias are applied as the first product is stored, and the softmax's division as
// the second is. Scores exist for one head and one block of queries at a time.
inline void attention(const Attention& a) {
  const size_t width = a.heads * a.head_size;
  const size_t keys = a.key_count;
  float* packed_keys = a.scratch;
  float* packed_values = packed_keys + packed_size(a.head_size, keys);
  float* scores = packed_values + packed_size(keys, a.head_size);
  float* scales = scores + kQueryBlock * keys;
  float* shares = scales + kQueryBlock;
  std::fill_n(scales, kQueryBlock, a.scale);

  for (size_t head = 0; head < a.heads; ++head) {
    const size_t offset = head * a.head_size;
    pack(a.keys + offset, a.head_size, keys, 1, width, packed_keys);
    pack(a.values + offset, keys, a.head_size, width, 1, packed_values);
    for (size_t first = 0; first < a.query_count; first += kQueryBlock) {
      const size_t rows = std::min(kQueryBlock, a.query_count - first);
      const float* bias =
          a.bias == nullptr ? nullptr : a.bias + (head * a.query_count + first) * keys;
      product({.a = a.queries + first * width + offset,
               .a_stride = width,
               .packed_b = packed_keys,
               .rows = rows,
               .depth = a.head_size,
               .columns = keys,
               .out = scores,
               .out_stride = keys,
               .row_scale = scales,
               .addend = bias});
      const auto visible = [&](size_t row) {
        return a.causal ? keys + first + row + 1 - a.query_count : keys;
      };
      // Two passes, so that neighbouring rows overlap in the CPU instead of waiting on a maximum.
      for (size_t row = 0; row < rows; ++row)
        shares[row] = highest_of(scores + row * keys, visible(row));
      for (size_t row = 0; row < rows; ++row) {
        float* weights = scores + row * keys;
        shares[row] = 1 / exponentiate(weights, visible(row), shares[row], weights);
        if (a.causal) std::fill(weights + visible(row), weights + keys, 0.0F);
      }
      product({.a = scores,
               .a_stride = keys,
               .packed_b = packed_values,
               .rows = rows,
               .depth = keys,
               .columns = a.head_size,
               .out = a.out + first * width + offset,
               .out_stride = width,
               .row_scale = shares});
    }
  }
}

}  // namespace hunch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

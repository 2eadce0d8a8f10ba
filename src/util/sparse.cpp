#include "util/sparse.h"

#include <algorithm>
#include <array>
#include <bit>

namespace hunch {
namespace {

/// A bit for each of 64 elements, written so that the comparisons are vectorised.
template <class Given>
uint64_t unusual_among(const Given* elements, Given usual) {
  constexpr uint64_t kGatherLowBits = 0x0102040810204080;
  std::array<uint8_t, 64> flags{};
  for (size_t i = 0; i < flags.size(); ++i) flags[i] = elements[i] == usual ? 0 : 1;
  const auto eights = std::bit_cast<std::array<uint64_t, 8>>(flags);
  uint64_t word = 0;
  for (size_t i = 0; i < eights.size(); ++i) word |= eights[i] * kGatherLowBits >> 56 << 8 * i;
  return word;
}

}  // namespace

template <class Given, class Stored>
int64_t Sparse<Given, Stored>::add(std::span<const Given> given, size_t count) {
  const auto first = static_cast<int64_t>(64 * bits.size());
  const Given usual = values[0];
  size_t kept = values.size();
  for (size_t start = 0; start < count; start += 64) {
    std::array<Given, 64> tail;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled if used.
    const Given* elements = tail.data();
    if (start + 64 <= std::min(count, given.size())) {
      elements = &given[start];
    } else {
      for (size_t i = start; i < start + 64; ++i)
        tail[i - start] = i >= count ? usual : i < given.size() ? given[i] : 0;
    }
    bits.push_back(unusual_among(elements, usual));
    if (values.size() < kept + 64) values.resize(kept + 4096);
    for (uint64_t left = bits.back(); left != 0; left &= left - 1)
      values[kept++] = static_cast<Stored>(elements[std::countr_zero(left)]);
  }
  values.resize(kept);
  return first;
}

template struct Sparse<float, float>;
template struct Sparse<int32_t, int32_t>;
template struct Sparse<int32_t, int16_t>;

}  // namespace hunch

#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hunch {

/// Lists that mostly hold one usual value: a bit for each element, set unless it is that value,
/// and the elements that are not.
template <class Given, class Stored>
struct Sparse {
  explicit Sparse(Stored usual) : values{usual} {}

  /// Adds `count` elements, which are zeros after the end of `given`. Returns the first one's
  /// place, which is a multiple of 64.
  int64_t add(std::span<const Given> given, size_t count);

  std::vector<Stored> values;  ///< The usual one comes first.
  std::vector<uint64_t> bits;
};

extern template struct Sparse<float, float>;
extern template struct Sparse<int32_t, int32_t>;
extern template struct Sparse<int32_t, int16_t>;

}  // namespace hunch

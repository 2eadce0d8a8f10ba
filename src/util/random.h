// The distributions of <random> differ between standard libraries. These give the same numbers
// everywhere, which seeded games and resumed runs rely on.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace hunch {

/// SplitMix64.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  /// One of many independent streams from the same seed.
  Random(uint64_t seed, uint64_t stream) : state_(Random(Random(seed).next() ^ stream).next()) {}

  uint64_t next() {
    uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }

  /// In [0, 1).
  double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }
  bool chance(double probability) { return uniform() < probability; }
  int below(int bound) { return static_cast<int>(uniform() * bound); }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

 private:
  uint64_t state_;
};

/// Where `index` lands in a seeded shuffle of [0, size), without storing the shuffle: a Feistel
/// network over the next even power of two, repeated until the result is in range.
inline uint64_t shuffled_index(uint64_t index, uint64_t size, uint64_t seed) {
  const int half = (std::bit_width(size) + 1) / 2;
  const uint64_t mask = (uint64_t{1} << half) - 1;
  do {
    Random keys(seed);
    for (int round = 0; round < 6; ++round) {
      const uint64_t right = index & mask;
      index = (right << half) | (((index >> half) ^ Random(keys.next() ^ right).next()) & mask);
    }
  } while (index >= size);
  return index;
}

}  // namespace hunch

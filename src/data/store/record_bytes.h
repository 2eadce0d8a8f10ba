// The numbers and texts that records are made of.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "chess/types.h"
#include "util/error.h"

namespace hunch {

inline uint64_t zigzag(int64_t value) { return static_cast<uint64_t>(value) << 1 ^ (value >> 63); }
inline int64_t unzigzag(uint64_t value) { return static_cast<int64_t>(value >> 1 ^ -(value & 1)); }

inline void put_number(std::string& out, uint64_t value) {
  for (; value >= 128; value >>= 7) out += static_cast<char>(value | 128);
  out += static_cast<char>(value);
}

inline void put_text(std::string& out, std::string_view text) {
  put_number(out, text.size());
  out += text;
}

inline void put_move(std::string& out, Move move) {
  out += static_cast<char>(move.bits());
  out += static_cast<char>(move.bits() >> 8);
}

class RecordReader {
 public:
  explicit RecordReader(std::string_view bytes) : bytes_(bytes) {}

  std::string_view rest() const { return bytes_; }

  std::string_view take(uint64_t size) {
    require(size <= bytes_.size());
    const std::string_view taken = bytes_.substr(0, size);
    bytes_.remove_prefix(size);
    return taken;
  }

  uint8_t byte() { return take(1)[0]; }
  std::string_view text() { return take(number()); }

  Move move() {
    const uint8_t low = byte();
    const uint8_t high = byte();
    require(high >> 4 <= Queen);
    return Move::from_bits(static_cast<uint16_t>(low | high << 8));
  }

  /// Reads at most 42 bits. No field needs more, and sums of such numbers cannot overflow.
  uint64_t number() {
    uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
      require(shift < 42);
      const uint8_t next = byte();
      value |= uint64_t{next & 127U} << shift;
      if (next < 128) return value;
    }
  }

  static void require(bool condition) {
    if (!condition) fail("the record is damaged");
  }

 private:
  std::string_view bytes_;
};

}  // namespace hunch

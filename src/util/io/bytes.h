#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "util/error.h"

namespace hunch {

/// Takes pieces off the front of some bytes. Running out is an Error.
class ByteCursor {
 public:
  explicit ByteCursor(std::string_view bytes, uint64_t offset = 0) : rest_(bytes) { take(offset); }

  bool done() const { return rest_.empty(); }

  std::string_view take(uint64_t count) {
    if (count > rest_.size()) fail("it is cut off or damaged");
    const std::string_view piece = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return piece;
  }

  /// Little-endian.
  template <class T>
  T number() {
    T value;
    take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

  /// Without its line feed.
  std::string_view line() {
    const std::string_view text = take(rest_.find('\n'));
    take(1);
    return text;
  }

 private:
  std::string_view rest_;
};

}  // namespace hunch

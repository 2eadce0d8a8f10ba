#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace hunch {

/// XXH3. File formats store these values, so the function is fixed for good.
uint64_t hash_bytes(std::string_view bytes, uint64_t seed = 0);

/// Sixteen hexadecimal digits.
std::string to_hex(uint64_t hash);

}  // namespace hunch

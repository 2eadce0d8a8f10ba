// What a server sends may lack any field, or have it in another type. These never throw.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "util/json.h"

namespace hunch {

/// `pointer` is as in "/white/rating". Null if there is no such field.
const Json& field_at(const Json& json, std::string_view pointer);
std::string text_at(const Json& json, std::string_view pointer);
std::optional<double> number_at(const Json& json, std::string_view pointer);
inline bool flag_at(const Json& json, std::string_view pointer) {
  return field_at(json, pointer) == true;
}
/// Null if it is not JSON.
Json json_or_null(std::string_view text);

}  // namespace hunch

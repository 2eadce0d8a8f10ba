#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace hunch {

/// Keeps keys in the order written, so that output reads the way it was laid out.
using Json = nlohmann::ordered_json;

/// Never throws: bytes that are not UTF-8 are replaced.
inline std::string to_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// Throws an Error on bad syntax or absurd nesting.
Json parse_json(std::string_view text);

}  // namespace hunch

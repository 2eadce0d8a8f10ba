#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace hunch {

/// Keeps keys in the order written, so that output reads the way it was laid out.
using Json = nlohmann::ordered_json;

/// Never throws: bytes that are not UTF-8 are replaced.
std::string to_text(const Json& json, int indent = -1);

/// Throws an Error on bad syntax, or beyond the limits on nesting and on an object's keys.
Json parse_json(std::string_view text);

/// The same for objects with a great many keys, whose order is then lost.
nlohmann::json parse_wide_json(std::string_view text);

}  // namespace hunch

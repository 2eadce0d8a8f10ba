// Reading the keys of a JSON request. Null counts as absent, and a wrong type is an Error.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "util/json.h"
#include "util/settings.h"

namespace hunch {

/// An Error unless `request` is an object with no keys but `known`.
void check_request(const Json& request, std::span<const std::string_view> known);

const Json* find_field(const Json& request, const char* key);
std::optional<double> number_field(const Json& request, const char* key, Range range);
std::optional<int> whole_field(const Json& request, const char* key, Range range);
std::optional<int> rating_field(const Json& request, const char* key);
std::optional<bool> flag_field(const Json& request, const char* key);
std::optional<std::string> text_field(const Json& request, const char* key);

/// `what` names the value in the error.
std::string as_text(const Json& value, const char* what);

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

}  // namespace hunch

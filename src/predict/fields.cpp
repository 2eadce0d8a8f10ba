#include "predict/fields.h"

#include <algorithm>
#include <cmath>

#include "chess/context.h"

namespace hunch {

void check_request(const Json& request, std::span<const std::string_view> known) {
  if (!request.is_object())
    fail("a request must be a JSON object, not {}", quote(to_text(request)));
  for (const auto& item : request.items()) {
    if (std::ranges::find(known, item.key()) == known.end())
      fail("unknown key {}; {}", quote(item.key()), suggest(item.key(), known));
  }
}

const Json* find_field(const Json& request, const char* key) {
  const auto found = request.find(key);
  return found == request.end() || found->is_null() ? nullptr : &*found;
}

std::optional<double> number_field(const Json& request, const char* key, Range range) {
  const Json* value = find_field(request, key);
  if (value == nullptr) return std::nullopt;
  detail::check_number(*value, key, range, false);
  return value->get<double>();
}

std::optional<int> whole_field(const Json& request, const char* key, Range range) {
  const Json* value = find_field(request, key);
  if (value == nullptr) return std::nullopt;
  detail::check_number(*value, key, range, true);
  return value->get<int>();
}

std::optional<int> rating_field(const Json& request, const char* key) {
  const auto rating = number_field(request, key, {0, kHighestRating});
  return rating ? std::optional(static_cast<int>(std::lround(*rating))) : std::nullopt;
}

std::optional<bool> flag_field(const Json& request, const char* key) {
  const Json* value = find_field(request, key);
  if (value == nullptr) return std::nullopt;
  if (!value->is_boolean()) fail("{} must be true or false, not {}", key, quote(to_text(*value)));
  return value->get<bool>();
}

std::optional<std::string> text_field(const Json& request, const char* key) {
  const Json* value = find_field(request, key);
  return value == nullptr ? std::nullopt : std::optional(as_text(*value, key));
}

std::string as_text(const Json& value, const char* what) {
  if (!value.is_string()) fail("{} must be text, not {}", what, quote(to_text(value)));
  return value.get<std::string>();
}

}  // namespace hunch

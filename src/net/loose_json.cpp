#include "net/loose_json.h"

#include "util/error.h"
#include "util/text.h"

namespace hunch {

Json json_or_null(std::string_view text) {
  if (trim(text).empty()) return {};
  try {
    return parse_json(text);
  } catch (const Error&) {
    return {};
  }
}

const Json& field_at(const Json& json, std::string_view pointer) {
  static const Json missing;
  const Json::json_pointer path{std::string(pointer)};
  return json.is_object() && json.contains(path) ? json[path] : missing;
}

std::string text_at(const Json& json, std::string_view pointer) {
  const Json& field = field_at(json, pointer);
  return field.is_string() ? field.get<std::string>() : "";
}

std::optional<double> number_at(const Json& json, std::string_view pointer) {
  const Json& field = field_at(json, pointer);
  return field.is_number() ? std::optional(field.get<double>()) : std::nullopt;
}

}  // namespace hunch

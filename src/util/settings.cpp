#include "util/settings.h"

#include <algorithm>

namespace hunch::detail {

void read_field(const Json& json, const std::string& key, bool& value) {
  if (!json.is_boolean()) fail("{} must be true or false, not {}", key, to_text(json));
  value = json.get<bool>();
}

void read_field(const Json& json, const std::string& key, std::string& value) {
  if (json.is_structured() || json.is_null()) fail("{} must be text, not {}", key, to_text(json));
  value = json.is_string() ? json.get<std::string>() : to_text(json);
}

void read_field(const Json& json, const std::string& key, std::vector<std::string>& value) {
  value.clear();
  if (json.is_array()) {
    for (const Json& item : json) read_field(item, key, value.emplace_back());
    return;
  }
  std::string list;
  read_field(json, key, list);
  std::ranges::replace(list, ',', ' ');
  for (const std::string_view word : split_words(list)) value.emplace_back(word);
}

void read_field(const Json& json, const std::string& key, std::vector<double>& value) {
  std::vector<std::string> words;
  read_field(json, key, words);
  value.clear();
  for (const std::string& word : words) {
    const auto number = parse_number<double>(word);
    if (!number) fail("{} must be a list of numbers, not {}", key, to_text(json));
    value.push_back(*number);
  }
}

void check_number(const Json& json, const std::string& key, Range range, bool whole) {
  const double value = json.is_number() ? json.get<double>() : std::nan("");
  const bool in_range = value >= range.min && value <= range.max;
  if (!in_range || (whole && value != std::floor(value))) {
    fail("{} must be a {}number from {} to {}, not {}", key, whole ? "whole " : "", range.min,
         range.max, json.is_number() ? fmt::to_string(value) : to_text(json));
  }
}

void check_keys(const Json& json, const std::string& prefix, const Json& known) {
  if (!json.is_object()) {
    fail("'{}' must be a table of settings", prefix.substr(0, prefix.size() - 1));
  }
  for (const auto& given : json.items()) {
    if (known.contains(given.key())) continue;
    std::vector<std::string> keys;
    for (const auto& item : known.items()) {
      keys.push_back(prefix + item.key());
      if (item.value().contains(given.key())) {
        fail("unknown setting {}; did you mean '{}.{}'?", quote(prefix + given.key()), keys.back(),
             given.key());
      }
    }
    const std::vector<std::string_view> names(keys.begin(), keys.end());
    fail("unknown setting {}; {}", quote(prefix + given.key()),
         suggest(prefix + given.key(), names));
  }
}

}  // namespace hunch::detail

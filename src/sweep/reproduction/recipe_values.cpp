#include "sweep/reproduction/recipe_values.h"

#include "util/error.h"
#include "util/text.h"

namespace hunch {
namespace {

Json value_named(const std::string& name, const Json& values) {
  if (values.contains(name)) return values[name];
  std::vector<std::string_view> known;
  for (auto item = values.begin(); item != values.end(); ++item) known.push_back(item.key());
  fail("there is no value {}; {}", quote(name), suggest(name, known));
}

Json filled_text(std::string text, const Json& values) {
  constexpr int kMostPlaces = 1000;
  constexpr size_t kLongestText = 100'000;
  const std::string given = text;
  for (int filled = 0; filled < kMostPlaces && text.size() <= kLongestText; ++filled) {
    const size_t close = text.find('}');
    const size_t open = text.rfind('{', close);
    if (close == std::string::npos && open == std::string::npos) return text;
    if (close == std::string::npos || open == std::string::npos)
      fail("the braces of {} do not match", quote(given));
    Json value = value_named(text.substr(open + 1, close - open - 1), values);
    if (open == 0 && close + 1 == text.size() && !value.is_string()) return value;
    text.replace(open, close - open + 1, value_as_text(value));
  }
  fail("the values in {} refer to each other in a circle, or beyond the limit of {} places",
       quote(given), kMostPlaces);
}

}  // namespace

std::string value_as_text(const Json& value) {
  if (!value.is_array()) return value.is_string() ? value.get<std::string>() : to_text(value);
  std::string text;
  for (const Json& item : value) text += (text.empty() ? "" : " ") + value_as_text(item);
  return text;
}

Json filled_in(const Json& part, const Json& values) {
  if (part.is_string()) return filled_text(part, values);
  Json filled = part;
  if (part.is_structured()) {
    for (Json& item : filled) item = filled_in(item, values);
  }
  return filled;
}

}  // namespace hunch

#include "util/json.h"

#include <vector>

#include "util/error.h"
#include "util/text.h"

namespace hunch {
namespace {

/// Copying and printing a value recurse, so depth is bounded at the door.
constexpr size_t kMaxDepth = 64;

/// The library's own hook for such checks takes quadratic time on a list of objects.
void check_limits(std::string_view text, size_t most_keys) {
  std::vector<size_t> keys;  // Of each list or object that is open.
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\0') fail("not valid JSON (it has zero bytes, as UTF-16 does; use UTF-8)");
    if (c == '"') {
      quoted = !quoted;
    } else if (quoted) {
      if (c == '\\') ++i;
    } else if (c == '{' || c == '[') {
      keys.push_back(0);
      if (keys.size() > kMaxDepth) fail("JSON is nested beyond the limit of {} levels", kMaxDepth);
    } else if (!keys.empty() && (c == '}' || c == ']')) {
      keys.pop_back();
    } else if (!keys.empty() && c == ':' && ++keys.back() > most_keys) {
      fail("a JSON object is over the limit of {} keys", with_commas(most_keys));
    }
  }
}

template <class Value>
Value parse(std::string_view text, size_t most_keys) {
  if (trim(text).empty()) fail("not valid JSON (it is empty)");
  check_limits(text, most_keys);
  try {
    return Value::parse(text);
  } catch (const Json::parse_error& error) {
    fail("not valid JSON (at byte {})", error.byte);
  } catch (const Json::out_of_range&) {
    fail("not valid JSON (a number is too large)");
  }
}

}  // namespace

std::string to_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

// An ordered object looks through all its keys to add one.
Json parse_json(std::string_view text) { return parse<Json>(text, 1000); }

nlohmann::json parse_wide_json(std::string_view text) {
  return parse<nlohmann::json>(text, 100'000);
}

}  // namespace hunch

#include "util/json.h"

#include "util/error.h"

namespace hunch {

/// Copying and printing a value recurse, so depth is bounded at the door.
constexpr int kMaxDepth = 64;

Json parse_json(std::string_view text) {
  try {
    return Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
      if (depth > kMaxDepth) fail("JSON is nested more than {} levels deep", kMaxDepth);
      return true;
    });
  } catch (const Json::parse_error& error) {
    fail("not valid JSON (at byte {})", error.byte);
  } catch (const Json::out_of_range&) {
    fail("not valid JSON (a number is too large)");
  }
}

}  // namespace hunch

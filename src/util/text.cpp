#include "util/text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "util/error.h"
#include "util/unicode.h"

namespace hunch {
namespace {

constexpr size_t kLongestQuote = 100;

/// Of a letter that takes two bytes in UTF-8: Latin with marks, Greek or Cyrillic.
int small_letter(int code) {
  const auto within = [code](int first, int last) { return code >= first && code <= last; };
  if ((within(0xC0, 0xDE) && code != 0xD7) || within(0x391, 0x3AB) || within(0x410, 0x42F))
    return code + 32;
  if (within(0x400, 0x40F)) return code + 80;
  if (within(0x100, 0x137) || within(0x14A, 0x177)) return code | 1;
  if (within(0x139, 0x148) || within(0x179, 0x17E)) return code + code % 2;
  return code;
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replaced = diagonal + (to_lower(c) == to_lower(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string to_lower(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) c = to_lower(c);
  return lowered;
}

bool same_name(std::string_view a, std::string_view b) {
  const auto take = [](std::string_view& text) -> int {
    const bool pair = text.size() > 1 && (text[0] & 0xE0) == 0xC0;
    const int code = pair ? small_letter((text[0] & 0x1F) << 6 | (text[1] & 0x3F))
                          : static_cast<unsigned char>(to_lower(text[0]));
    text.remove_prefix(pair ? 2 : 1);
    return code;
  };
  if (a.size() != b.size()) return false;
  while (!a.empty()) {
    if (take(a) != take(b) || a.size() != b.size()) return false;
  }
  return true;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split_at(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (text = trim(text); !text.empty(); text = trim(text.substr(words.back().size()))) {
    words.emplace_back(text.begin(), std::ranges::find_if(text, is_space));
  }
  return words;
}

#ifdef __EMSCRIPTEN__
std::from_chars_result from_chars(const char* first, const char* last, double& value) {
  // strtod() would also take spaces, a plus and hexadecimal.
  const std::string text(first, last);
  const std::string plain = text.substr(0, text.find_first_not_of("0123456789.eE+-"));
  char* end = nullptr;
  value = std::strtod(plain.c_str(), &end);
  if (end == plain.c_str() || plain[0] == '+') return {first, std::errc::invalid_argument};
  return {first + (end - plain.c_str()), {}};
}
#endif

std::optional<int> take_number(std::string_view& text) {
  const size_t length = std::ranges::find_if_not(text, is_digit) - text.begin();
  const auto number = parse_number<int>(text.substr(0, length));
  if (number) text.remove_prefix(std::min(length + 1, text.size()));
  return number;
}

std::string quote(std::string_view text) {
  size_t length = 0;
  for (std::string_view rest = text; !rest.empty() && length < kLongestQuote;) {
    take_character(rest);
    length = text.size() - rest.size();
  }
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(shown, is_space, ' ');
  return fmt::format("'{}{}'", printable(shown), length < text.size() ? "..." : "");
}

std::string suggest(std::string_view given, std::span<const std::string_view> names) {
  const auto distance = [&](std::string_view name) { return edit_distance(given, name); };
  const auto nearest = std::ranges::min_element(names, {}, distance);
  if (nearest != names.end() && distance(*nearest) <= std::max<size_t>(2, given.size() / 3)) {
    return fmt::format("did you mean '{}'?", *nearest);
  }
  return fmt::format("choose from: {}", fmt::join(names, ", "));
}

size_t index_of_name(std::string_view what, std::string_view given,
                     std::span<const std::string_view> names) {
  for (size_t i = 0; i < names.size(); ++i) {
    if (equals_ignoring_case(names[i], given)) return i;
  }
  fail("unknown {} {}; {}", what, quote(given), suggest(given, names));
}

std::string with_commas(uint64_t number) { return fmt::to_string(fmt::group_digits(number)); }

}  // namespace hunch

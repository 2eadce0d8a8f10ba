#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hunch {

inline constexpr std::string_view kUtf8Bom = "\xEF\xBB\xBF";

// ASCII only, unlike <cctype>, whose answers depend on the locale.
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_newline(char c) { return c == '\n' || c == '\r'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
constexpr bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }

std::string to_lower(std::string_view text);
/// Inline, because reading a game compares many tag names, most of which differ in length.
constexpr bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b,
                            [](char x, char y) { return x == y || to_lower(x) == to_lower(y); });
}
/// The same for people's names, in Latin, Greek or Cyrillic letters.
bool same_name(std::string_view a, std::string_view b);
std::string_view trim(std::string_view text);
std::vector<std::string_view> split_words(std::string_view text);
/// Empty parts are kept.
std::vector<std::string_view> split_at(std::string_view text, char separator);

using std::from_chars;

#ifdef __EMSCRIPTEN__
/// Its standard library has this only for whole numbers.
std::from_chars_result from_chars(const char* first, const char* last, double& value);
#endif

/// The finite number that the whole of `text` spells, if it spells one.
template <class T>
std::optional<T> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  T value{};
  const auto [end, error] = from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
    return std::nullopt;
  }
  return value;
}

/// Takes the next of several numbers that single characters separate.
std::optional<int> take_number(std::string_view& text);

/// User input made fit for a one-line message: quoted, shortened, without control characters.
std::string quote(std::string_view text);

/// "did you mean 'x'?" if one of `names` is close to `given`, else a list of the names.
std::string suggest(std::string_view given, std::span<const std::string_view> names);

/// The index of `given` in `names`, in any letter case. `what` names the kind in the error.
size_t index_of_name(std::string_view what, std::string_view given,
                     std::span<const std::string_view> names);

/// 1234567 as "1,234,567".
std::string with_commas(uint64_t number);

}  // namespace hunch

// Text in UTF-8, which is all text inside Hunch.
#pragma once

#include <string>
#include <string_view>

namespace hunch {

/// Stands for bytes that are no character.
inline constexpr char32_t kNotACharacter = 0xFFFD;

/// Takes the first character off `text`, which must not be empty.
char32_t take_character(std::string_view& text);

/// How many bytes come before the first one that is not ASCII.
size_t ascii_length(std::string_view text);

bool is_utf8(std::string_view text);

/// A hyphen, a minus sign or any dash that a word processor may put in their place.
constexpr bool is_dash(char32_t c) {
  return c == '-' || (c >= 0x2010 && c <= 0x2015) || c == 0x2212;
}

/// With a plain space for each non-breaking or typographic one, and without the invisible
/// characters that come along when text is copied from a page.
std::string with_plain_spaces(std::string_view text);

std::string with_plain_dashes(std::string_view text);

/// Safe to show in a terminal: every control character but the tab and the line feed is replaced,
/// and so are bytes that are not UTF-8.
std::string printable(std::string_view text);

}  // namespace hunch

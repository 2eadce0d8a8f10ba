#include "util/unicode.h"

#include <algorithm>
#include <boost/nowide/utf/utf.hpp>
#include <cstdint>
#include <optional>

namespace hunch {
namespace {

namespace utf = boost::nowide::utf;

constexpr std::string_view kNotACharacterText = "\uFFFD";

bool is_ascii_byte(char c) { return static_cast<unsigned char>(c) < 0x80; }

/// Replaces each character beyond ASCII for which `change(character, rest)` gives a text.
std::string with_changes(std::string_view text, const auto& change) {
  std::string changed;
  changed.reserve(text.size());
  while (true) {
    const size_t plain = ascii_length(text);
    changed += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) return changed;
    const std::string_view before = text;
    const char32_t character = take_character(text);
    const std::optional<std::string_view> other = change(character, text);
    changed += other.value_or(before.substr(0, before.size() - text.size()));
  }
}

}  // namespace

char32_t take_character(std::string_view& text) {
  const char* next = text.data();
  const utf::code_point character = utf::utf_traits<char>::decode(next, next + text.size());
  const bool valid = character != utf::illegal && character != utf::incomplete;
  text.remove_prefix(valid ? next - text.data() : 1);
  return valid ? character : kNotACharacter;
}

size_t ascii_length(std::string_view text) {
  constexpr size_t kBlock = 64;
  size_t length = 0;
  for (; length + kBlock <= text.size(); length += kBlock) {
    // Without a branch, so that a vector takes many bytes at a time.
    uint8_t bits = 0;
    for (size_t i = 0; i < kBlock; ++i) bits |= static_cast<uint8_t>(text[length + i]);
    if (bits >= 0x80) break;
  }
  return std::find_if_not(text.begin() + length, text.end(), is_ascii_byte) - text.begin();
}

bool is_utf8(std::string_view text) {
  for (text.remove_prefix(ascii_length(text)); !text.empty();
       text.remove_prefix(ascii_length(text))) {
    const size_t before = text.size();
    take_character(text);
    if (before - text.size() == 1) return false;
  }
  return true;
}

std::string with_plain_spaces(std::string_view text) {
  return with_changes(
      text, [](char32_t c, std::string_view rest) -> std::optional<std::string_view> {
        const auto within = [c](char32_t first, char32_t last) { return c >= first && c <= last; };
        if (c == 0xA0 || within(0x2000, 0x200A) || within(0x2028, 0x2029) || c == 0x202F ||
            c == 0x205F || c == 0x3000) {
          return " ";
        }
        // Between the letters of some scripts, the two joiners are part of the spelling.
        if (within(0x200C, 0x200D) && !rest.empty() && !is_ascii_byte(rest[0])) return std::nullopt;
        if (c == 0xAD || within(0x200B, 0x200F) || within(0x202A, 0x202E) ||
            within(0x2060, 0x2069) || c == 0xFEFF) {
          return "";
        }
        return std::nullopt;
      });
}

std::string with_plain_dashes(std::string_view text) {
  return with_changes(text, [](char32_t c, std::string_view) {
    return is_dash(c) ? std::optional<std::string_view>("-") : std::nullopt;
  });
}

std::string printable(std::string_view text) {
  const std::string wide_ones_replaced = with_changes(text, [](char32_t c, std::string_view) {
    return c < 0xA0 || c == kNotACharacter ? std::optional(kNotACharacterText) : std::nullopt;
  });
  std::string shown;
  shown.reserve(wide_ones_replaced.size());
  for (const char c : wide_ones_replaced) {
    if ((static_cast<unsigned char>(c) < ' ' && c != '\t' && c != '\n') || c == 0x7F) {
      shown += kNotACharacterText;
    } else {
      shown += c;
    }
  }
  return shown;
}

}  // namespace hunch

#include "chess/fen_text.h"

#include <algorithm>
#include <charconv>

#include "util/text.h"
#include "util/unicode.h"

namespace hunch {
namespace {

constexpr std::string_view kBoardLetters = "pnbrqkPNBRQK12345678/";

bool starts_with_board(std::string_view text) {
  const std::string_view board = text.substr(0, text.find_first_not_of(kBoardLetters));
  return std::ranges::count(board, '/') == 7 && !board.starts_with('/');
}

std::string without_percent_escapes(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = 0;
    const char* digits = text.data() + i + 1;
    const bool escape = text[i] == '%' && i + 2 < text.size() &&
                        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    plain += escape ? static_cast<char>(byte) : text[i];
    if (escape) i += 2;
  }
  return plain;
}

/// A link has the FEN as the end of its path or as a value in its query.
std::string_view fen_in_link(std::string_view link) {
  for (size_t at = 0; (at = link.find_first_of("/=#", at)) != std::string_view::npos;) {
    const std::string_view rest = link.substr(++at);
    if (starts_with_board(rest)) return rest.substr(0, rest.find_first_of("?&#"));
  }
  return link;
}

std::string_view without_wrapping(std::string_view text) {
  const auto strip = [&](std::string_view marks) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(marks)));
    text = text.substr(0, text.find_last_not_of(marks) + 1);
  };
  constexpr std::string_view kMarks = " \t\r\n[]<>()\"'`*:;,.";
  strip(kMarks);
  if (equals_ignoring_case(text.substr(0, 3), "fen")) text.remove_prefix(3);
  strip(kMarks);
  return text;
}

}  // namespace

std::string plain_fen(std::string_view text) {
  constexpr size_t kLongest = 4096;
  if (text.size() > kLongest) return std::string(text);
  const std::string decoded = with_plain_dashes(with_plain_spaces(without_percent_escapes(text)));
  std::string_view inner = without_wrapping(decoded);
  const bool link = inner.substr(0, inner.find('/')).find_first_of(":.") != std::string_view::npos;
  std::string fen(link ? fen_in_link(inner) : inner);
  std::ranges::replace_if(fen, [](char c) { return c == '_' || c == '+'; }, ' ');
  // Where a slash cannot be used, as in a file's name, dashes part the ranks.
  if (fen.find('/') == std::string::npos)
    std::replace(fen.begin(), std::ranges::find_if(fen, is_space), '-', '/');
  return fen;
}

bool starts_with_fen(std::string_view text) { return starts_with_board(plain_fen(text)); }

}  // namespace hunch

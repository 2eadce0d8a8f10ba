#include "chess/piece_letters.h"

#include <algorithm>

#include "util/text.h"

namespace hunch {
namespace {

constexpr std::string_view kEnglish = "KQRBN";

// Where a script is not Latin, people also type the Latin letters that look the same, and those
// that mean nothing else keep their English sense.
constexpr std::array<PieceLetters, 23> kLanguages = {{
    {"German, Scandinavian or Croatian", {"K", "D", "T", "L", "S"}},
    {"French", {"R", "D", "T", "F", "C"}},
    {"Spanish or Italian", {"R", "D", "T", "A", "C"}},
    {"Portuguese", {"R", "D", "T", "B", "C"}},
    {"Romanian", {"R", "D", "T", "N", "C"}},
    {"Dutch", {"K", "D", "T", "L", "P"}},
    {"Polish", {"K", "H", "W", "G", "S"}},
    {"Czech or Slovak", {"K", "D", "V", "S", "J"}},
    {"Hungarian", {"K", "V", "B", "F", "H"}},
    {"Finnish", {"K", "D", "T", "L", "R"}},
    {"Icelandic", {"K", "D", "H", "B", "R"}},
    {"Estonian", {"K", "L", "V", "O", "R"}},
    {"Latvian", {"K", "D", "T", "L", "Z"}},
    {"Lithuanian", {"K", "V", "B", "R", "Ž"}},
    {"Turkish", {"Ş S", "V", "K", "F", "A"}},
    {"Indonesian", {"R", "M", "B", "G", "K"}},
    {"Russian or Ukrainian", {"Кр Кp Kр Kp КР", "Ф Q", "Л Т R", "С C B", "К K N"}},
    {"Serbian", {"К K", "Д", "Т T", "Л", "С C"}},
    {"Bulgarian", {"Ц", "Д", "Т T", "О O", "К K"}},
    {"Greek", {"Ρ P", "Β B", "Π", "Α A", "Ι I"}},
    {"a chess font's", {"¢ K", "£ Q", "¦ R", "¥ B", "¤ N"}},
    {"English with Cyrillic or Greek", {"K К Κ", "Q", "R", "B В Β", "N Ν"}},
    {"English with capital", {"K", "Q", "R", "B", "N"}, true},
}};

/// Takes the longest spelling of a piece off the start of `text`, and returns its English letter.
std::optional<char> take_piece(const PieceLetters& letters, std::string_view& text) {
  std::optional<char> piece;
  size_t longest = 0;
  for (size_t i = 0; i < kEnglish.size(); ++i) {
    for (const std::string_view spelling : split_words(letters.spellings[i])) {
      if (spelling.size() <= longest || !text.starts_with(spelling)) continue;
      piece = kEnglish[i];
      longest = spelling.size();
    }
  }
  text.remove_prefix(longest);
  return piece;
}

bool is_capital(char c) { return c != to_lower(c); }

}  // namespace

std::optional<std::string> PieceLetters::translate(std::string_view move) const {
  const size_t last_rank = move.find_last_of("12345678");
  // Castling has no rank, and is the same everywhere.
  if (last_rank == std::string_view::npos) return std::string(move);
  std::string_view squares = move.substr(0, last_rank + 1);
  std::string english;
  if (const auto piece = take_piece(*this, squares)) {
    english = *piece + std::string(squares);
  } else if (to_lower(squares[0]) < 'a' || to_lower(squares[0]) > 'h' ||
             (is_capital(squares[0]) && !capital_files)) {
    return std::nullopt;
  } else {
    english = std::string("P") + to_lower(squares[0]) + std::string(squares.substr(1));
    if (is_capital(squares[0]) && squares.size() == 3 && english[1] == english[2])
      return std::nullopt;
  }

  std::string_view rest = move.substr(last_rank + 1);
  rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of("=(/")));
  if (const auto promotion = take_piece(*this, rest)) english += *promotion;
  if (!rest.empty() && is_capital(rest[0])) return std::nullopt;
  return english + std::string(rest);
}

std::span<const PieceLetters> other_piece_letters() { return kLanguages; }

}  // namespace hunch

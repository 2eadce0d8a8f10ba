#include "chess/notation.h"

#include <algorithm>
#include <cstring>

#include "chess/movegen.h"
#include "util/error.h"
#include "util/text.h"
#include "util/unicode.h"

namespace hunch {
namespace {

constexpr bool is_file(char c) { return c >= 'a' && c <= 'h'; }
constexpr bool is_rank(char c) { return c >= '1' && c <= '8'; }

/// The Latin letter that people mean by a figurine, or by a letter that looks the same. 0 for none.
char latin_letter(char32_t c) {
  constexpr std::u32string_view kOthers = U"♔♕♖♗♘♙♚♛♜♝♞♟ОоΟο○〇асехХ×";
  constexpr std::string_view kLatin = "KQRBNPKQRBNPOOOOOOacexxx";
  const size_t place = kOthers.find(c);
  return place == std::u32string_view::npos ? '\0' : kLatin[place];
}

/// Signs such as ± and †, and what chess fonts keep in their place. No figurine is one.
bool is_sign(char32_t c) {
  constexpr std::u32string_view kLetterLike = U"°±²³µ·¹÷ƒΔ\uFE0E\uFE0F";
  const bool symbol = (c >= 0x2010 && c < 0x2C00) || (c >= 0x1F300 && c < 0x1FA00);
  return (symbol && latin_letter(c) == 0) || kLetterLike.find(c) != std::u32string_view::npos;
}

/// The letters and digits of a move, which are all that identify it: "Nb1xc3+!" is "Nb1c3".
/// Anything that is not known to be mere decoration becomes a '?', which no move has.
class Spelling {
 public:
  explicit Spelling(std::string_view text) {
    for (std::string_view rest = text; !rest.empty();) {
      const char32_t character = take_character(rest);
      const char c = character < 0x80 ? static_cast<char>(character) : latin_letter(character);
      if (is_letter(c) || is_digit(c)) {
        if (to_lower(c) != 'x') append(c);
      } else if (!is_decoration(character)) {
        append('?');
      }
    }
    if (text.find('.') != std::string_view::npos || size_ > 4) {
      if (view().ends_with("ep")) size_ -= 2;
    }
  }

  std::string_view view() const { return {letters_.data(), size_}; }

 private:
  void append(char c) {
    // Nothing that fills the buffer is a move, so what overflows does not matter.
    if (size_ < letters_.size()) letters_[size_++] = c;
  }

  /// In front of a move, a sign may stand for a piece in some font, so it is never passed over.
  bool is_decoration(char32_t c) const {
    if (c < 0x80) return std::u32string_view(U"+#!?-=:./(),").find(c) != std::u32string_view::npos;
    return size_ > 0 && is_sign(c);
  }

  std::array<char, 10> letters_{};
  size_t size_ = 0;
};

/// What a character stands for at the start of a move, and after its piece letter.
struct SanLetter {
  Bitboard origins;
  PieceType piece;
};

constexpr std::array<SanLetter, 256> kSanLetters = [] {
  std::array<SanLetter, 256> table{};
  table.fill({0, NoPiece});
  for (int i = 0; i < 8; ++i) {
    table['a' + i] = {file_mask(i), Pawn};
    table['1' + i].origins = rank_mask(i);
  }
  for (const PieceType type : {Knight, Bishop, Rook, Queen, King})
    table[piece_letter(White, type)].piece = type;
  table['x'].origins = ~Bitboard{0};
  return table;
}();

/// What the text says about a move.
struct Pattern {
  PieceType piece = NoPiece;  ///< NoPiece for a pawn or, given a whole origin, for any piece.
  Bitboard origins = ~Bitboard{0};
  Square to = kNoSquare;
  PieceType promotion = NoPiece;
};

/// Reads [file][rank]square[promotion].
std::optional<Pattern> read_pattern(PieceType piece, std::string_view text) {
  Pattern pattern{.piece = piece};
  if (!text.empty() && !is_digit(text.back())) {
    pattern.promotion = piece_of_letter(text.back());
    if (pattern.promotion == Pawn || pattern.promotion > Queen) return std::nullopt;
    text.remove_suffix(1);
  }
  if (text.size() < 2) return std::nullopt;
  const char file = to_lower(text[text.size() - 2]);
  if (!is_file(file) || !is_rank(text.back())) return std::nullopt;
  pattern.to = square_at(file - 'a', text.back() - '1');
  const bool in_capitals = text[text.size() - 2] != file;
  text.remove_suffix(2);
  if (!text.empty() && is_file(to_lower(text[0]))) {
    // In front of a square, a lone capital is some language's piece, as in Cc3 or De4.
    const bool like_piece = piece == NoPiece && !is_file(text[0]);
    if (like_piece && (!in_capitals || (text.size() == 1 && to_lower(text[0]) == file)))
      return std::nullopt;
    pattern.origins &= file_mask(to_lower(text[0]) - 'a');
    text.remove_prefix(1);
  } else if (piece == NoPiece) {
    pattern.origins &= file_mask(file_of(pattern.to));
  }
  if (!text.empty() && is_rank(text[0])) {
    pattern.origins &= rank_mask(text[0] - '1');
    text.remove_prefix(1);
  }
  return text.empty() ? std::optional(pattern) : std::nullopt;
}

/// Castling spelt as the king taking its own rook becomes the king's two-square move.
Square destination(const Position& position, Square from, Square to) {
  if (position.type_at(from) != King ||
      !has(position.castling_rooks() & position.pieces(position.turn()), to)) {
    return to;
  }
  return to > from ? from + 2 : from - 2;
}

std::optional<Move> resolve(const Position& position, const Pattern& pattern,
                            MoveProblem& problem) {
  const bool whole_origin = !several(pattern.origins);
  Bitboard origins = pattern.origins & position.pieces(position.turn());
  if (pattern.piece != NoPiece) {
    origins &= position.pieces(pattern.piece);
  } else if (!whole_origin) {
    origins &= position.pieces(Pawn);
  }

  problem = MoveProblem::Illegal;
  std::optional<Move> found;
  for (const Square from : Squares(origins)) {
    const Square to = whole_origin ? destination(position, from, pattern.to) : pattern.to;
    const Move move(from, to, pattern.promotion);
    if (!position.is_legal(move)) {
      if (has(kBackRanks, to) && position.is_legal(Move(from, to, Queen))) {
        problem = MoveProblem::NeedsPromotion;
      }
    } else if (found) {
      problem = MoveProblem::Ambiguous;
      return std::nullopt;
    } else if (whole_origin || !position.is_castling(move)) {
      found = move;
    }
  }
  return found;
}

std::string disambiguation(const Position& position, Move move) {
  Bitboard rivals = 0;
  const Bitboard alike = position.pieces(position.turn(), position.type_at(move.from()));
  for (const Square from : Squares(alike ^ bit(move.from()))) {
    if (position.is_legal(Move(from, move.to()))) rivals |= bit(from);
  }
  if (rivals == 0) return "";
  std::string origin = square_name(move.from());
  if ((rivals & file_mask(file_of(move.from()))) == 0) return origin.substr(0, 1);
  if ((rivals & rank_mask(rank_of(move.from()))) == 0) return origin.substr(1);
  return origin;
}

}  // namespace

std::string to_uci(Move move) {
  std::string text = square_name(move.from()) + square_name(move.to());
  if (move.promotion() != NoPiece) text += piece_letter(Black, move.promotion());
  return text;
}

std::string to_san(const Position& position, Move move) {
  std::string text;
  if (position.is_castling(move)) {
    text = move.to() > move.from() ? "O-O" : "O-O-O";
  } else {
    const PieceType type = position.type_at(move.from());
    const bool captures = position.captured_by(move) != NoPiece;
    if (type != Pawn) {
      text = piece_letter(White, type) + disambiguation(position, move);
    } else if (captures) {
      text += square_name(move.from())[0];
    }
    if (captures) text += 'x';
    text += square_name(move.to());
    if (move.promotion() != NoPiece) text += {'=', piece_letter(White, move.promotion())};
  }
  const Position next = position.after(move);
  if (next.in_check()) text += MoveList(next).empty() ? '#' : '+';
  return text;
}

std::optional<Move> try_parse_move(const Position& position, std::string_view text,
                                   MoveProblem& problem) {
  const Spelling spelling(text);
  const std::string_view letters = spelling.view();
  problem = MoveProblem::Unreadable;
  if (letters.size() < 2) return std::nullopt;

  if (letters.size() <= 3 && letters.find_first_not_of("Oo0") == std::string_view::npos) {
    const Square home = relative_square(position.turn(), square_at(4, 0));
    const Square to = letters.size() == 2 ? home + 2 : home - 2;
    return resolve(position, {.piece = King, .origins = bit(home), .to = to}, problem);
  }

  // A leading b or B is a file or a bishop. Its case decides; the other reading is tried only
  // where that cannot turn a mistake into some other piece's move.
  const PieceType piece = piece_of_letter(letters[0]);
  const auto with_piece = piece == NoPiece ? std::nullopt : read_pattern(piece, letters.substr(1));
  // "B2B4" is UCI in capitals, since a bishop's move would end in a lower-case square.
  const bool capitals =
      letters[0] == 'B' && letters.size() >= 4 && is_rank(letters[1]) && !is_file(letters[2]);
  if (with_piece && letters[0] != 'b' && !capitals) return resolve(position, *with_piece, problem);
  const auto plain = read_pattern(NoPiece, letters);
  if (plain) {
    const bool pawn_shaped = file_of(plain->to) == 0 || file_of(plain->to) == 2;
    const auto move = resolve(position, *plain, problem);
    if (move || !with_piece || pawn_shaped || letters.size() > 3) return move;
  }
  return with_piece ? resolve(position, *with_piece, problem) : std::nullopt;
}

size_t read_plain_san(const Position& position, std::string_view text, Move& move) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  uint64_t bytes = 0;
  if (text.size() < sizeof bytes) return 0;
  std::memcpy(&bytes, text.data(), sizeof bytes);
  const size_t length = std::countr_zero((bytes - kEachByte * '0') & ~bytes & kEachByte << 7) / 8;
  if (length < 2 || length > 5) return 0;

  const auto at = [&](size_t i) { return static_cast<uint8_t>(text[i]); };
  const auto file = static_cast<unsigned>(at(length - 2) - 'a');
  const auto rank = static_cast<unsigned>(at(length - 1) - '1');
  const PieceType type = kSanLetters[at(0)].piece;
  // After any piece letter come a file or a rank, an x, or both. A pawn always has its file.
  const auto first = static_cast<size_t>(type != Pawn);
  const size_t middle = length - 2 - first;
  const std::array<Bitboard, 4> origins = {
      kSanLetters[at(0)].origins | -static_cast<Bitboard>(first), kSanLetters[at(first)].origins,
      kSanLetters[at(first)].origins * static_cast<Bitboard>(at(first + 1) == 'x'), 0};
  if ((file | rank) > 7 || type == NoPiece) return 0;
  const Square to = square_at(static_cast<int>(file), static_cast<int>(rank));
  const Bitboard from = position.sole_origin(type, origins[std::min<size_t>(middle, 3)], to);
  if (from == 0) return 0;
  move = Move(first_square(from), to);
  return length;
}

bool is_annotation(std::string_view word) {
  constexpr std::array<std::string_view, 17> kWords = {
      "n",    "tn", "rr",  "d",    "<d>",       "diagram", "diagramm", "diagramme", "diagrama",
      "e.p.", "ep", "e.p", "mate", "checkmate", "resigns", "resigned", "draw"};
  if (word.starts_with('$') ||
      std::ranges::any_of(kWords, [&](auto known) { return equals_ignoring_case(known, word); })) {
    // In lower case, a letter on its own is more likely to be what is left of a move.
    return word.size() > 1 || word[0] != to_lower(word[0]) || word[0] == '$';
  }
  while (!word.empty()) {
    const char32_t c = take_character(word);
    if (c < 0x80 ? is_letter(static_cast<char>(c)) || is_digit(static_cast<char>(c)) : !is_sign(c))
      return false;
  }
  return true;
}

bool resembles_move(std::string_view word) {
  std::string letters;
  while (!word.empty()) {
    const char32_t c = take_character(word);
    letters += c < 0x80 ? static_cast<char>(c) : is_dash(c) ? '-' : latin_letter(c);
  }
  const auto square = [](char file, char rank) { return is_file(file) && is_rank(rank); };
  return std::ranges::adjacent_find(letters, square) != letters.end() ||
         to_lower(letters).find("o-o") != std::string::npos || letters.starts_with("0-0");
}

std::string describe(MoveProblem problem, const Position& position, std::string_view text) {
  switch (problem) {
    case MoveProblem::Unreadable: return fmt::format("{} is not a move", quote(text));
    case MoveProblem::NeedsPromotion:
      return fmt::format("{} must name the piece to promote to", quote(text));
    case MoveProblem::Ambiguous:
      return fmt::format("{} is ambiguous: more than one piece can move there", quote(text));
    default:
      return fmt::format("{} is illegal for {} at move {}", quote(text),
                         color_name(position.turn()), position.move_number());
  }
}

Move parse_move(const Position& position, std::string_view text) {
  MoveProblem problem{};
  if (const auto move = try_parse_move(position, text, problem)) return *move;
  throw Error(describe(problem, position, text));
}

std::string_view strip_move_number(std::string_view word) {
  constexpr std::string_view kEllipsis = "\xE2\x80\xA6";
  // A move number never starts with 0, and castling may.
  if (!word.starts_with('0'))
    word.remove_prefix(std::ranges::find_if_not(word, is_digit) - word.begin());
  while (word.starts_with('.') || word.starts_with(kEllipsis)) {
    word.remove_prefix(word[0] == '.' ? 1 : kEllipsis.size());
  }
  return word;
}

}  // namespace hunch

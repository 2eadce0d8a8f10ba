// Position's FEN reader and writer.
#include "chess/fen_text.h"
#include "chess/position.h"
#include "util/error.h"
#include "util/text.h"
#include "util/unicode.h"

namespace hunch {
namespace {

constexpr size_t kFields = 6;
constexpr std::string_view kCastlingLetters = "KQkq";

int read_counter(std::string_view field, const char* name) {
  constexpr int kLargest = 1'000'000;
  const auto value = parse_number<int>(field);
  if (!value || *value < 0 || *value > kLargest) {
    fail("the {} must be a number from 0 to {}, not {}", name, kLargest, quote(field));
  }
  return *value;
}

}  // namespace

PieceType piece_of_letter(char letter) {
  switch (to_lower(letter)) {
    case 'p': return Pawn;
    case 'n': return Knight;
    case 'b': return Bishop;
    case 'r': return Rook;
    case 'q': return Queen;
    case 'k': return King;
    default: return NoPiece;
  }
}

void Position::read_board(std::string_view field) {
  int rank = 7;
  int file = 0;
  const auto check_rank = [&] {
    if (file != 8) fail("rank {} has {} squares, not 8", rank + 1, file);
  };
  for (const char& c : field) {
    if (c == '/') {
      check_rank();
      if (--rank < 0) fail("the board has more than 8 ranks");
      file = 0;
    } else if (c >= '1' && c <= '9') {
      file += c - '0';
    } else if (const PieceType type = piece_of_letter(c); type != NoPiece) {
      if (file < 8) put(square_at(file, rank), c == to_lower(c) ? Black : White, type);
      ++file;
    } else {
      const std::string_view from_here = field.substr(&c - field.data());
      std::string_view rest = from_here;
      take_character(rest);
      fail("{} is not a piece", quote(from_here.substr(0, from_here.size() - rest.size())));
    }
  }
  check_rank();
  if (rank != 0) fail("the board has {} ranks, not 8", 8 - rank);
}

void Position::check_board() const {
  for (const Color color : kColors) {
    const int kings = count(pieces(color, King));
    if (kings == 0) fail("{} has no king", color_name(color));
    if (kings > 1) fail("{} has {} kings", color_name(color), kings);
  }
  if (const Bitboard misplaced = pieces(Pawn) & kBackRanks) {
    fail("there is a pawn on a back rank, at {}", square_name(first_square(misplaced)));
  }
  if (attackers(king(~turn_), turn_) != 0) {
    fail("{} is in check but it is {}'s move", color_name(~turn_), color_name(turn_));
  }
}

void Position::read_castling(std::string_view field) {
  if (field == "-") return;
  for (const char c : field) {
    const Color color = c == to_lower(c) ? Black : White;
    const bool king_at_home = king(color) == relative_square(color, square_at(4, 0));
    size_t index = kCastlingLetters.find(c);
    // Shredder-FEN names the rook's file, which in standard chess is h or a.
    if (index == std::string_view::npos && king_at_home) index = std::string_view("HAha").find(c);
    if (index == std::string_view::npos) {
      const bool names_file = to_lower(c) >= 'a' && to_lower(c) <= 'h';
      fail("{} are not castling rights{}", quote(field),
           names_file ? " of standard chess (Chess960 is not supported)" : "");
    }
    if (king_at_home) castling_rooks_ |= bit(kCastlingRooks[index]) & pieces(color, Rook);
  }
}

void Position::read_en_passant(std::string_view field) {
  if (field == "-") return;
  if (field.size() != 2 || field[0] < 'a' || field[0] > 'h' ||
      (field[1] != '3' && field[1] != '6')) {
    fail("{} is not an en passant square", quote(field));
  }
  const Square square = square_at(field[0] - 'a', field[1] - '1');
  const Bitboard path = bit(square) | bit(square + forward(turn_));
  if (rank_of(relative_square(turn_, square)) == 5 && (path & occupied()) == 0 &&
      has(pieces(~turn_, Pawn), square - forward(turn_))) {
    set_en_passant(square);
  }
}

Position Position::from_fen(std::string_view fen) {
  if (fen == "startpos") fen = kStartFen;
  try {
    const std::string plain = plain_fen(fen);
    std::vector<std::string_view> fields = split_words(plain);
    if (fields.empty() || fields.size() > kFields)
      fail("expected up to {} fields, found {}", kFields, fields.size());
    if (fields[0].starts_with("http")) fail("the link holds no position");
    fields.resize(kFields, "-");
    Position position;
    position.read_board(fields[0]);
    const std::string turn = to_lower(fields[1]);
    if (turn != "w" && turn != "b" && turn != "-")
      fail("the side to move must be w or b, not {}", quote(turn));
    // If it is not given, it is White's move unless that cannot be.
    const bool black_in_check = count(position.pieces(Black, King)) == 1 &&
                                position.attackers(position.king(Black), White) != 0;
    position.turn_ = turn == "b" || (turn == "-" && black_in_check) ? Black : White;
    position.check_board();
    position.read_castling(fields[2]);
    position.read_en_passant(fields[3]);
    if (fields[4] != "-") position.halfmove_clock_ = read_counter(fields[4], "halfmove clock");
    if (fields[5] != "-")
      position.move_number_ = std::max(1, read_counter(fields[5], "move number"));
    return position;
  } catch (const Error& error) {
    fail("bad FEN {}: {}", quote(fen), error.what());
  }
}

std::string Position::fen() const {
  std::string board;
  for (int rank = 7; rank >= 0; --rank) {
    for (int file = 0; file < 8; ++file) {
      const Square square = square_at(file, rank);
      if (type_at(square) != NoPiece) {
        board += piece_letter(color_at(square), type_at(square));
      } else if (!board.empty() && is_digit(board.back())) {
        ++board.back();
      } else {
        board += '1';
      }
    }
    if (rank > 0) board += '/';
  }
  std::string castling;
  for (size_t i = 0; i < kCastlingRooks.size(); ++i) {
    if (has(castling_rooks_, kCastlingRooks[i])) castling += kCastlingLetters[i];
  }
  return fmt::format(
      "{} {} {} {} {} {}", board, turn_ == White ? 'w' : 'b', castling.empty() ? "-" : castling,
      en_passant_ == kNoSquare ? "-" : square_name(en_passant_), halfmove_clock_, move_number_);
}

std::string Position::key() const {
  const std::string text = fen();
  return text.substr(0, text.rfind(' ', text.rfind(' ') - 1));
}

}  // namespace hunch

#pragma once

#include <array>
#include <string>
#include <string_view>

#include "chess/attacks.h"
#include "chess/types.h"

namespace hunch {

inline constexpr std::string_view kStartFen =
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// A position of standard chess. It is small: copy it to try a move.
class Position {
 public:
  static const Position& start();

  /// Takes four to six fields, or "startpos". A position that cannot be played is an Error that
  /// gives the reason. Castling rights and an en passant square that the board does not back are
  /// dropped.
  static Position from_fen(std::string_view fen);
  std::string fen() const;

  Color turn() const { return turn_; }
  Bitboard occupied() const { return colors_[White] | colors_[Black]; }
  Bitboard pieces(Color color) const { return colors_[color]; }
  Bitboard pieces(PieceType type) const { return types_[type]; }
  Bitboard pieces(Color color, PieceType type) const { return colors_[color] & types_[type]; }
  PieceType type_at(Square square) const { return board_[square]; }
  Color color_at(Square square) const { return has(colors_[Black], square) ? Black : White; }
  Square king(Color color) const { return first_square(pieces(color, King)); }

  /// The rooks that may still castle.
  Bitboard castling_rooks() const { return castling_rooks_; }
  /// Set only if the capture is legal, as the repetition rule requires.
  Square en_passant() const { return en_passant_; }
  int halfmove_clock() const { return halfmove_clock_; }
  int move_number() const { return move_number_; }
  int ply() const { return 2 * (move_number_ - 1) + turn_; }

  /// The squares that the piece on `square` attacks.
  Bitboard attacks_from(Square square) const {
    return piece_attacks(color_at(square), type_at(square), square, occupied());
  }
  /// The pieces of both colours that attack `square`, with sliders stopped by `blockers`.
  Bitboard attackers(Square square, Bitboard blockers) const;
  Bitboard attackers(Square square, Color by) const {
    return attackers(square, occupied()) & pieces(by);
  }
  /// Every square that `color` attacks, with sliders stopped by `blockers`.
  Bitboard attack_map(Color color, Bitboard blockers) const;
  Bitboard attack_map(Color color) const { return attack_map(color, occupied()); }
  /// The pieces of either colour that alone stand between `target` and a slider in `sliders`.
  Bitboard shields(Square target, Bitboard sliders) const;
  /// The pieces of `color` that are pinned to their king.
  Bitboard pinned(Color color) const {
    return shields(king(color), pieces(~color)) & pieces(color);
  }
  Bitboard checkers() const { return attackers(king(turn_), ~turn_); }
  bool in_check() const { return checkers() != 0; }

  /// Any bit pattern may be asked about.
  bool is_legal(Move move) const;
  /// Of `origins`, the square of the one piece of `type` that can go to `to`. Empty unless there is
  /// just one and the move is legal and ordinary: no castling, en passant or promotion. It hardly
  /// branches, since it is what reading a game mostly comes down to.
  Bitboard sole_origin(PieceType type, Bitboard origins, Square to) const;
  bool is_castling(Move move) const {
    return type_at(move.from()) == King && distance(move.from(), move.to()) == 2;
  }
  bool is_en_passant(Move move) const {
    return move.to() == en_passant_ && type_at(move.from()) == Pawn;
  }
  PieceType captured_by(Move move) const { return is_en_passant(move) ? Pawn : type_at(move.to()); }
  /// Where the captured piece stands, if there is one.
  Square capture_square(Move move) const {
    return is_en_passant(move) ? move.to() - forward(turn_) : move.to();
  }

  /// `move` must be legal.
  void play(Move move);
  Position after(Move move) const {
    Position next = *this;
    next.play(move);
    return next;
  }
  /// The other side to move, to ask what a move threatens. Not for a side in check.
  Position after_pass() const;
  /// The position with `color` playing up the board as White.
  Position relative_to(Color color) const;
  /// With the a-file and the h-file changed over. Nobody can castle then.
  Position mirrored() const;

  /// The position as a four-field FEN gives it.
  Position without_counters() const;

  /// The first four fields of its FEN, which all ways to reach it share.
  std::string key() const;

  /// Equality for the repetition rule, which ignores the move counters.
  bool repeats(const Position& other) const;
  /// Neither side has the pieces to mate, whatever is played.
  bool insufficient_material() const;

  bool operator==(const Position&) const = default;

 private:
  Position() { board_.fill(NoPiece); }
  void put(Square square, Color color, PieceType type);
  void remove(Square square);
  void set_en_passant(Square square);
  bool can_castle(Move move) const;
  bool keeps_king_safe(Move move) const;

  // The parts of from_fen().
  void read_board(std::string_view field);
  void check_board() const;
  void read_castling(std::string_view field);
  void read_en_passant(std::string_view field);

  std::array<Bitboard, 6> types_{};
  std::array<Bitboard, 2> colors_{};
  Bitboard castling_rooks_ = 0;
  std::array<PieceType, 64> board_;
  Square en_passant_ = kNoSquare;
  int halfmove_clock_ = 0;
  int move_number_ = 1;
  Color turn_ = White;
};

/// The rook that castles when the king moves to `king_to`.
constexpr Square castling_rook(Square king_to) {
  return square_at(file_of(king_to) == 6 ? 7 : 0, rank_of(king_to));
}

/// 'P' to 'K' for White, 'p' to 'k' for Black.
constexpr char piece_letter(Color color, PieceType type) {
  return (color == White ? "PNBRQK" : "pnbrqk")[type];
}

/// The piece for a letter in either case, or NoPiece.
PieceType piece_of_letter(char letter);

}  // namespace hunch

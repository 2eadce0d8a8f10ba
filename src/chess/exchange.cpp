#include "chess/exchange.h"

#include <algorithm>

namespace hunch {

int material(const Position& position, Color color) {
  int total = 0;
  for (const PieceType type : kPieceTypes) {
    total += kPieceValues[type] * count(position.pieces(color, type));
  }
  return total;
}

Exchanges::Exchanges(const Position& position)
    : position_(position), pinned_(position.pinned(White) | position.pinned(Black)) {}

/// What `side` wins if it may take a piece worth `prize` on `square`, or decline. `attackers` are
/// those of both sides, and may include pieces that are no longer among the `occupied`.
int Exchanges::best_capture(Square square, Color side, int prize, Bitboard occupied,
                            Bitboard attackers) const {
  Bitboard ours = attackers & occupied & position_.pieces(side);
  ours &= ~pinned_ | line_through(position_.king(side), square);
  if (ours == 0) return 0;
  for (const PieceType type : {Pawn, Knight, Bishop, Rook, Queen}) {
    const Bitboard candidates = ours & position_.pieces(type);
    if (candidates == 0) continue;
    const int placed = kPieceValues[type == Pawn && has(kBackRanks, square) ? Queen : type];
    occupied ^= bit(first_square(candidates));
    const Bitboard queens = position_.pieces(Queen);
    if (type != Knight && type != Rook)
      attackers |= bishop_attacks(square, occupied) & (position_.pieces(Bishop) | queens);
    if (type == Rook || type == Queen)
      attackers |= rook_attacks(square, occupied) & (position_.pieces(Rook) | queens);
    const int reply = best_capture(square, ~side, placed, occupied, attackers);
    return std::max(0, prize + placed - kPieceValues[type] - reply);
  }
  // Only the king is left, and it cannot take a defended piece.
  occupied ^= ours;
  return (position_.attackers(square, occupied) & occupied & position_.pieces(~side)) == 0 ? prize
                                                                                           : 0;
}

int Exchanges::of_move(Move move) const {
  const PieceType type = position_.type_at(move.from());
  const int placed = kPieceValues[move.promotion() == NoPiece ? type : move.promotion()];
  const int gain = kPieceValues[position_.captured_by(move)] + placed - kPieceValues[type];
  const Bitboard occupied =
      position_.occupied() & ~bit(move.from()) & ~bit(position_.capture_square(move));
  return gain - best_capture(move.to(), ~position_.turn(), placed, occupied,
                             position_.attackers(move.to(), occupied));
}

int Exchanges::threat_to(Square square) const {
  return best_capture(square, ~position_.color_at(square), kPieceValues[position_.type_at(square)],
                      position_.occupied(), position_.attackers(square, position_.occupied()));
}

}  // namespace hunch

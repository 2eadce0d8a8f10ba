#include "play/flag.h"

namespace hunch {
namespace {

bool can_mate(const Position& position, Color color) {
  const Bitboard own = position.pieces(color) & ~position.pieces(King);
  if (own == 0) return false;
  // A lone knight needs the king hemmed in by its own pieces, and a queen would always take it.
  if (own == position.pieces(color, Knight) && !several(own))
    return (position.pieces(~color) & ~position.pieces(King) & ~position.pieces(Queen)) != 0;
  if (own != position.pieces(color, Bishop)) return true;
  // Bishops on one colour need a blocker on the other that cannot step in between.
  const Bitboard bishops = position.pieces(Bishop);
  return ((bishops & kDarkSquares) != 0 && (bishops & ~kDarkSquares) != 0) ||
         (position.pieces(Pawn) | position.pieces(Knight)) != 0;
}

}  // namespace

Result result_of_flag(const Position& position, Color flagged) {
  return can_mate(position, ~flagged) ? win_for(~flagged) : Result::Draw;
}

}  // namespace hunch

#include "model/squares/board_view.h"

#include "chess/exchange.h"

namespace hunch {

BoardView::BoardView(const Game& played)
    : game(played),
      mover(played.position().turn()),
      position(played.position().relative_to(mover)) {
  for (int ago = 0; ago < std::min(kHistory, game.plies()); ++ago) {
    history[ago] = game.last_move(ago).relative_to(mover);
  }
  if (game.plies() > 0) last_captured = game.position(1).captured_by(game.last_move());

  for (const Square square : Squares(position.occupied())) {
    attacks[square] = position.attacks_from(square);
    attacked[position.color_at(square)] |= attacks[square];
  }
  const Exchanges exchanges(position);
  for (const Color color : kColors) {
    for (const Square square :
         Squares(position.pieces(color) & attacked[~color] & ~position.pieces(King))) {
      threat[square] = exchanges.threat_to(square);
    }
  }
}

bool is_passed_pawn(const Position& position, Color color, Square square) {
  const Bitboard file = file_mask(file_of(square));
  const Bitboard ahead =
      file & (color == White ? ~(bit(square) - 1) : bit(square) | (bit(square) - 1));
  return ((ahead | pawn_attacks(color, ahead)) & position.pieces(~color, Pawn)) == 0;
}

Bitboard attacked_by_cheaper(const Position& position, Color color, PieceType type) {
  if (type == Pawn) return 0;
  Bitboard squares = pawn_attacks(~color, position.pieces(~color, Pawn));
  for (const PieceType other : {Knight, Bishop, Rook}) {
    if (kPieceValues[other] >= kPieceValues[type]) break;
    for (const Square from : Squares(position.pieces(~color, other)))
      squares |= position.attacks_from(from);
  }
  return squares;
}

}  // namespace hunch

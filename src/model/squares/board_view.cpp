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

Bitboard passed_pawns(const Position& position, Color color) {
  const Bitboard theirs = position.pieces(~color, Pawn);
  Bitboard barred = theirs | pawn_attacks(~color, theirs);
  for (const int shift : {8, 16, 32}) barred |= color == White ? barred >> shift : barred << shift;
  return position.pieces(color, Pawn) & ~barred;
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

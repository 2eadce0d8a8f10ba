#include "model/squares/features.h"

namespace hunch {

void write_history_planes(const BoardView& view, int boards, FeatureWriter& out) {
  for (Square square = 0; square < 64; ++square) {
    const Square real = relative_square(view.mover, square);
    for (int ago = 1; ago <= boards; ++ago) {
      const bool known = ago <= view.game.plies();
      const Position& past = view.game.position(known ? ago : 0);
      const PieceType type = past.type_at(real);
      out.grouped_if(known && type != NoPiece, past.color_at(real) == view.mover ? 0 : 1, 2, type,
                     6);
    }
    out.end_row();
  }
}

}  // namespace hunch

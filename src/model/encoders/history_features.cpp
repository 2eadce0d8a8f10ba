#include "model/encoders/features.h"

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

void write_history_marks(const BoardView& view, std::vector<float>& out) {
  constexpr int kMovesPerSide = 7;
  constexpr float kFading = 0.7F;
  const size_t start = out.size();
  out.resize(start + 64 * kHistoryMarks);
  float strength = 1;
  for (int ago = 0; ago < std::min(2 * kMovesPerSide, view.game.plies()); ++ago) {
    const Move move = view.game.last_move(ago).relative_to(view.mover);
    for (const int end : {0, 1}) {
      float& mark =
          out[start + (end == 0 ? move.from() : move.to()) * kHistoryMarks + 2 * (ago % 2) + end];
      mark = std::max(mark, strength);
    }
    if (ago % 2 == 1) strength *= kFading;
  }
}

}  // namespace hunch

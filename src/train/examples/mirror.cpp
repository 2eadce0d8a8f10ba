#include "train/examples/mirror.h"

#include <algorithm>

#include "model/squares/board_view.h"

namespace hunch {

bool mirror(Game& game) {
  const auto can_castle = [&](int ago) { return game.position(ago).castling_rooks() != 0; };
  int kept = std::min(game.plies(), BoardView::kHistory);
  if (can_castle(kept)) return false;
  while (kept < game.plies() && !can_castle(kept + 1)) ++kept;
  Game image(game.position(kept).mirrored());
  for (const Move move : game.moves().last(kept)) image.play(move.mirrored());
  game = std::move(image);
  return true;
}

Label mirrored(Label label) {
  if (label.best) label.best = label.best->mirrored();
  for (ScoredMove& scored : label.moves) scored.move = scored.move.mirrored();
  return label;
}

}  // namespace hunch

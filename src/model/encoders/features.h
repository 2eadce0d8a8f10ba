// The three kinds of input that the tactical encoder makes. All are from the mover's side.
#pragma once

#include <vector>

#include "chess/context.h"
#include "chess/movegen.h"
#include "model/encoders/board_view.h"
#include "model/encoders/feature_writer.h"

namespace hunch {

/// A row for each of the 64 squares.
void write_square_features(const BoardView& view, FeatureWriter& out);

/// A row for each move. `moves` are the game's own, not flipped. No feature looks further than
/// the move itself, the replies to it, static exchange, and mate in one by either side.
void write_move_features(const BoardView& view, const MoveList& moves, FeatureWriter& out);

/// Appends ratings, clocks and the state of the game, each roughly within -1 to 1.
void write_global_features(const BoardView& view, const Context& context, std::vector<float>& out);

}  // namespace hunch

// The kinds of input that the square encoders make. All are from the mover's side.
#pragma once

#include <vector>

#include "chess/context.h"
#include "chess/movegen.h"
#include "model/squares/board_view.h"
#include "model/squares/feature_writer.h"
#include "model/squares/motifs.h"

namespace hunch {

/// A row for each of the 64 squares, with `motifs` if there are any.
void write_square_features(const BoardView& view, const std::optional<Motifs>& motifs,
                           FeatureWriter& out);

/// Makes the same calls on `out` for every square, and leaves ending the row to its caller.
using SquareFeature = void (*)(const BoardView& view, Square square, FeatureWriter& out);

/// A row for each move. `moves` are the game's own, not flipped. No feature looks further than
/// the move itself, the replies to it, static exchange, and mate in one by either side.
void write_move_features(const BoardView& view, const std::optional<Motifs>& motifs,
                         const MoveList& moves, FeatureWriter& out);

/// A row for each square: the piece that stood there on each of the last `boards` boards.
void write_history_planes(const BoardView& view, int boards, FeatureWriter& out);

}  // namespace hunch

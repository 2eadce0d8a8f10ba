// The kinds of input that the square encoders make. All are from the mover's side.
#pragma once

#include <vector>

#include "chess/context.h"
#include "chess/movegen.h"
#include "model/encoders/board_view.h"
#include "model/encoders/feature_writer.h"
#include "model/encoders/motifs.h"
#include "util/registry.h"

namespace hunch {

/// A row for each of the 64 squares, with `motifs` if there are any.
void write_square_features(const BoardView& view, const std::optional<Motifs>& motifs,
                           FeatureWriter& out);

/// Makes the same calls on `out` for every square, and leaves ending the row to its caller.
using SquareFeature = void (*)(const BoardView& view, Square square, FeatureWriter& out);

/// By the names in `model.extra_features`.
Registry<SquareFeature>& extra_features();

/// A row for each move. `moves` are the game's own, not flipped. No feature looks further than
/// the move itself, the replies to it, static exchange, and mate in one by either side.
void write_move_features(const BoardView& view, const std::optional<Motifs>& motifs,
                         const MoveList& moves, FeatureWriter& out);

/// Appends ratings, clocks and the state of the game, each roughly within -1 to 1.
void write_global_features(const BoardView& view, const Context& context, std::vector<float>& out);

/// The same for Chessbook-1: both ratings, the move number, material and its clock block.
void write_chessbook_globals(const BoardView& view, const Context& context,
                             std::vector<float>& out);

/// A row for each square: the piece that stood there on each of the last `boards` boards.
void write_history_planes(const BoardView& view, int boards, FeatureWriter& out);

/// For each square: how lately the opponent left it and came to it, then the same for the mover.
inline constexpr int kHistoryMarks = 4;
void write_history_marks(const BoardView& view, std::vector<float>& out);

}  // namespace hunch

// What the trunk over pieces reads: a list of the pieces, and their links to each other, to the
// squares and to the moves. Rows are numbered through the whole batch, and squares are from the
// mover's side.
#pragma once

#include <span>
#include <vector>

#include "chess/movegen.h"
#include "graph/executor.h"
#include "model/squares/board_view.h"
#include "model/trunks/square_bias.h"

namespace hunch {

/// No game has more pieces. In a position that does, the rest are only squares.
inline constexpr int kSeats = 32;

/// How a key stands to a query.
struct Relation {
  static constexpr int kCount = 16 * kOffsets;

  Color query_side;
  Color key_side;
  bool bears_on_key;  ///< The query attacks or defends the key.
  bool bears_on_query;
  int offset;  ///< From the query's square to the key's.

  constexpr int index() const {
    const int kind =
        8 * query_side + 4 * key_side + (bears_on_key ? 2 : 0) + (bears_on_query ? 1 : 0);
    return kind * kOffsets + offset;
  }

  static constexpr Relation at(int index) {
    const int kind = index / kOffsets;
    return {kind / 8 == 0 ? White : Black, kind / 4 % 2 == 0 ? White : Black, kind / 2 % 2 == 1,
            kind % 2 == 1, index % kOffsets};
  }
};

std::vector<InputSpec> piece_inputs();

/// Fits SquareExtras::write_inputs.
void write_piece_inputs(const BoardView& view, const MoveList& moves, std::span<Column> columns,
                        Sizes& sizes);

}  // namespace hunch

// The features that `model.motifs` adds to the rows of squares and of moves: checks and forks in
// the air, overloaded and trapped pieces, pawn structure, and what was overlooked a move ago.
#pragma once

#include "model/squares/board_view.h"
#include "model/squares/feature_writer.h"
#include "model/squares/forces.h"

namespace hunch {

struct MadeMove {
  Move move;  ///< As the view shows it.
  const Position& after;
  int exchange;  ///< What it nets.
  Bitboard checkers;
};

class Motifs {
 public:
  /// Keeps a reference to `view`.
  explicit Motifs(const BoardView& view);

  /// Neither of these ends the row.
  void write_square(Square square, FeatureWriter& out) const;
  void write_move(const MadeMove& made, FeatureWriter& out) const;

 private:
  void write_piece(Square square, FeatureWriter& out) const;
  void write_pawns(Square square, FeatureWriter& out) const;
  void write_memory(const MadeMove& made, FeatureWriter& out) const;

  const BoardView& view_;
  std::array<Force, 2> forces_;
  std::array<Bitboard, 2> x_rayed_{};     ///< By each colour's sliders, through one piece.
  std::array<Bitboard, 2> pawn_range_{};  ///< What each colour's pawns might ever attack.
  /// The pieces that hang now, and already did when the other side last moved.
  Bitboard spared_ = 0;
  /// The position at the mover's last turn.
  std::optional<Position> last_turn_;
};

}  // namespace hunch

#pragma once

#include <array>

#include "chess/position.h"

namespace hunch {

/// In pawns, by PieceType. A king is never traded, so it counts for nothing.
inline constexpr std::array<int, 7> kPieceValues = {1, 3, 3, 5, 9, 0, 0};

/// The value of all of `color`'s pieces, in pawns.
int material(const Position& position, Color color);

/// Static exchange evaluation: both sides capture on one square, cheapest piece first, and either
/// may stop. Pieces behind one another join in; a piece pinned to its king at the start keeps to
/// its line. Values are in pawns.
class Exchanges {
 public:
  /// Keeps a reference to `position`.
  explicit Exchanges(const Position& position);

  /// What the mover nets by a move, which need not be a capture.
  int of_move(Move move) const;

  /// What the opponent of the piece on `square` would win by starting an exchange there, whoever
  /// is to move. Never negative.
  int threat_to(Square square) const;

 private:
  int best_capture(Square square, Color side, int prize, Bitboard occupied,
                   Bitboard attackers) const;

  const Position& position_;
  Bitboard pinned_;
};

}  // namespace hunch

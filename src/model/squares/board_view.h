#pragma once

#include <array>
#include <optional>

#include "chess/game.h"

namespace hunch {

/// A game's current position from the mover's side, so that White is always to move, with the
/// facts that the features of squares and of moves have in common.
struct BoardView {
  static constexpr int kHistory = 8;

  explicit BoardView(const Game& played);

  const Game& game;
  Color mover;  ///< In the game itself.
  Position position;

  /// The last moves, newest first.
  std::array<std::optional<Move>, kHistory> history;
  PieceType last_captured = NoPiece;

  std::array<Bitboard, 64> attacks{};  ///< Of the piece on each square.
  std::array<Bitboard, 2> attacked{};  ///< By each colour.
  /// What the other side would win by exchange on each occupied square, in pawns.
  std::array<int, 64> threat{};
};

Bitboard passed_pawns(const Position& position, Color color);

/// The squares where a piece of `type` and `color` could be taken by a cheaper one.
Bitboard attacked_by_cheaper(const Position& position, Color color, PieceType type);

}  // namespace hunch

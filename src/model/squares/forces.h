#pragma once

#include <array>

#include "chess/position.h"

namespace hunch {

/// What one side's pieces bear on, whoever is to move. It is read off attack maps with no move
/// made, so it overlooks pins.
struct Force {
  std::array<Bitboard, 6> attacks{};  ///< By the type of the attacker, as in the arrays below.
  Bitboard once = 0;                  ///< Attacked by any piece.
  Bitboard twice = 0;
  std::array<Bitboard, 6> safe{};    ///< Where such a piece can go and not simply be lost.
  std::array<Bitboard, 6> checks{};  ///< Where it can go and give check.
  std::array<Bitboard, 6> forks{};   ///< Where it can go and attack two things worth taking.

  Bitboard safe_checks() const;
  Bitboard safe_forks() const;
};

/// By colour.
std::array<Force, 2> find_forces(const Position& position);

/// The squares to which the piece on `square` can go and not simply be lost.
Bitboard retreats(const Position& position, const std::array<Force, 2>& forces, Square square);

/// What depends on the piece on `square` alone: the attacked pieces that only it defends, and the
/// checking squares that only it guards.
struct Duty {
  Duty(const Position& position, const std::array<Force, 2>& forces, Square square,
       Bitboard apart_from = 0);

  int pieces = 0;
  int dearest = 0;  ///< Of those, in pawns.
  bool stops_check = false;
};

/// The files that hold any of `squares`.
Bitboard files_of(Bitboard squares);

/// The pawns that have none of `pawns` on a file beside them.
Bitboard isolated(Bitboard pawns);

/// Whether the other king is too far to catch a pawn of `color` on `square`.
bool outruns_king(const Position& position, Color color, Square square);

}  // namespace hunch

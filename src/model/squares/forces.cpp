#include "model/squares/forces.h"

#include <algorithm>
#include <utility>

#include "chess/exchange.h"

namespace hunch {
namespace {

constexpr std::array kAllButKing = {Pawn, Knight, Bishop, Rook, Queen};

Bitboard pawn_pushes(const Position& position, Color color) {
  const Bitboard empty = ~position.occupied();
  const auto step = [&](Bitboard pawns) { return std::rotl(pawns, forward(color)) & empty; };
  const Bitboard single = step(position.pieces(color, Pawn));
  return single | step(single & rank_mask(color == White ? 2 : 5));
}

/// Calls visit<Type>() for each. With the type a constant, finding its attacks takes no branch.
template <PieceType... Types>
void for_types(const auto& visit) {
  (visit.template operator()<Types>(), ...);
}

/// The squares that some pieces of one type attack, and those that two of them do.
template <PieceType Type>
std::pair<Bitboard, Bitboard> attacks_of(Color color, Bitboard pieces, Bitboard occupied) {
  if constexpr (Type == Pawn) {
    const Bitboard ahead = color == White ? pieces << 8 : pieces >> 8;
    const Bitboard left = (ahead & ~file_mask(0)) >> 1;
    const Bitboard right = (ahead & ~file_mask(7)) << 1;
    return {left | right, left & right};
  }
  Bitboard once = 0;
  Bitboard twice = 0;
  for (const Square square : Squares(pieces)) {
    const Bitboard attacks = piece_attacks(color, Type, square, occupied);
    twice |= once & attacks;
    once |= attacks;
  }
  return {once, twice};
}

void add_attacks(const Position& position, Color color, Force& force) {
  for_types<Pawn, Knight, Bishop, Rook, Queen, King>([&]<PieceType Type>() {
    const auto [once, twice] =
        attacks_of<Type>(color, position.pieces(color, Type), position.occupied());
    force.attacks[Type] = once;
    force.twice |= twice | (force.once & once);
    force.once |= once;
  });
}

void add_chances(const Position& position, Color color, const Force& other, Force& force) {
  const Bitboard theirs = position.pieces(~color);
  const Bitboard loose = theirs & ~other.once & ~position.pieces(Pawn);
  const Square king = position.king(~color);
  for_types<Pawn, Knight, Bishop, Rook, Queen>([&]<PieceType Type>() {
    Bitboard by_cheaper = 0;
    Bitboard dearer = bit(king);
    for (const PieceType each : kAllButKing) {
      if (kPieceValues[each] < kPieceValues[Type]) by_cheaper |= other.attacks[each];
      if (kPieceValues[each] > kPieceValues[Type]) dearer |= position.pieces(~color, each);
    }
    const Bitboard pushes = Type == Pawn ? pawn_pushes(position, color) : 0;
    const Bitboard reach =
        pushes | (force.attacks[Type] & (Type == Pawn ? theirs : ~position.pieces(color)));
    const Bitboard backed = force.twice | (pushes & force.once);
    force.safe[Type] = reach & (~other.once | (backed & ~by_cheaper & ~other.twice));
    force.checks[Type] = reach & piece_attacks(~color, Type, king, position.occupied());
    const Bitboard targets = (dearer | loose) & ~position.pieces(Type) & ~force.attacks[Type];
    if (reach != 0 && several(targets))
      force.forks[Type] = reach & attacks_of<Type>(~color, targets, position.occupied()).second;
  });
  force.safe[King] = force.attacks[King] & ~position.pieces(color) & ~other.once;
}

Bitboard common(const std::array<Bitboard, 6>& a, const std::array<Bitboard, 6>& b) {
  Bitboard squares = 0;
  for (const PieceType type : kAllButKing) squares |= a[type] & b[type];
  return squares;
}

}  // namespace

Bitboard Force::safe_checks() const { return common(checks, safe); }
Bitboard Force::safe_forks() const { return common(forks, safe); }

std::array<Force, 2> find_forces(const Position& position) {
  std::array<Force, 2> forces;
  for (const Color color : kColors) add_attacks(position, color, forces[color]);
  for (const Color color : kColors) add_chances(position, color, forces[~color], forces[color]);
  return forces;
}

Bitboard retreats(const Position& position, const std::array<Force, 2>& forces, Square square) {
  return position.attacks_from(square) &
         forces[position.color_at(square)].safe[position.type_at(square)];
}

Duty::Duty(const Position& position, const std::array<Force, 2>& forces, Square square,
           Bitboard apart_from) {
  const Color color = position.color_at(square);
  const Force& other = forces[~color];
  const Bitboard alone = position.attacks_from(square) & ~forces[color].twice & ~apart_from;
  const Bitboard wards = alone & position.pieces(color) & other.once & ~position.pieces(King);
  pieces = count(wards);
  for (const Square ward : Squares(wards))
    dearest = std::max(dearest, kPieceValues[position.type_at(ward)]);
  stops_check = (alone & common(other.checks, other.checks) & ~other.safe_checks()) != 0;
}

Bitboard files_of(Bitboard squares) {
  for (const int ranks : {32, 16, 8}) squares |= std::rotl(squares, ranks);
  return squares;
}

Bitboard isolated(Bitboard pawns) { return pawns & ~files_of(pawn_attacks(White, pawns)); }

bool outruns_king(const Position& position, Color color, Square square) {
  const int steps = std::min(5, 7 - rank_of(relative_square(color, square)));
  const Square goal = relative_square(color, square_at(file_of(square), 7));
  return distance(position.king(~color), goal) - (position.turn() == color ? 0 : 1) > steps;
}

}  // namespace hunch

#include "chess/movegen.h"

#include <algorithm>
#include <optional>

namespace hunch {
namespace {

/// The empty squares to which the king of the side that is not to move could step. Most checks
/// leave it one, and this tells so without making the move.
class Flights {
 public:
  explicit Flights(const Position& position)
      : position_(position),
        blockers_(position.occupied() ^ bit(position.king(~position.turn()))),
        attacked_(position.attack_map(position.turn(), blockers_)),
        squares_(king_attacks(position.king(~position.turn())) & ~blockers_ & ~attacked_) {}

  /// For an ordinary move. It errs only towards false.
  bool one_is_left_after(Square from, Square to) const {
    Bitboard left = squares_ & ~piece_attacks(position_.turn(), position_.type_at(from), to,
                                              blockers_ ^ bit(from));
    // A piece behind it may come to cover what is in line with the square that it leaves.
    if (has(attacked_, from)) left &= ~piece_attacks(White, Queen, from, blockers_);
    return (left & ~bit(to)) != 0;
  }

 private:
  const Position& position_;
  Bitboard blockers_;
  Bitboard attacked_;
  Bitboard squares_;
};

}  // namespace

void MoveList::add(Square from, Bitboard targets) {
  for (const Square to : Squares(targets)) moves_[size_++] = Move(from, to);
}

void MoveList::add_pawn_moves(const Position& position, Bitboard allowed, Bitboard pinned) {
  const Color us = position.turn();
  const Bitboard empty = ~position.occupied();
  for (const Square from : Squares(position.pieces(us, Pawn))) {
    Bitboard targets = bit(from + forward(us)) & empty;
    if (targets != 0 && rank_of(relative_square(us, from)) == 1) {
      targets |= bit(from + 2 * forward(us)) & empty;
    }
    targets = (targets | (pawn_attacks(us, bit(from)) & position.pieces(~us))) & allowed;
    if (has(pinned, from)) targets &= line_through(position.king(us), from);
    add(from, targets & ~kBackRanks);
    for (const Square to : Squares(targets & kBackRanks)) {
      for (const PieceType type : {Queen, Rook, Bishop, Knight}) {
        moves_[size_++] = Move(from, to, type);
      }
    }
  }
  if (const Square to = position.en_passant(); to != kNoSquare) {
    for (const Square from : Squares(pawn_attacks(~us, bit(to)) & position.pieces(us, Pawn))) {
      if (position.is_legal(Move(from, to))) add(from, bit(to));
    }
  }
}

MoveList::MoveList(const Position& position) {
  const Color us = position.turn();
  const Square king = position.king(us);
  const Bitboard ours = position.pieces(us);
  // The king is lifted off, since it cannot hide from a slider behind itself.
  const Bitboard danger = position.attack_map(~us, position.occupied() ^ bit(king));
  add(king, king_attacks(king) & ~ours & ~danger);

  Bitboard allowed = ~ours;
  if (has(danger, king)) {
    const Bitboard checkers = position.checkers();
    if (several(checkers)) return;
    allowed = checkers | between(king, first_square(checkers));
  } else {
    for (const Square rook : Squares(position.castling_rooks() & ours)) {
      const Square to = rook > king ? king + 2 : king - 2;
      if ((between(king, rook) & position.occupied()) == 0 &&
          ((between(king, to) | bit(to)) & danger) == 0) {
        add(king, bit(to));
      }
    }
  }

  const Bitboard pinned = position.pinned(us);
  for (const PieceType type : {Knight, Bishop, Rook, Queen}) {
    for (const Square from : Squares(position.pieces(us, type))) {
      const Bitboard targets = piece_attacks(us, type, from, position.occupied()) & allowed;
      add(from, has(pinned, from) ? targets & line_through(king, from) : targets);
    }
  }
  add_pawn_moves(position, allowed, pinned);
}

int MoveList::index_of(Move move) const {
  const Move* found = std::ranges::find(*this, move);
  return found == end() ? -1 : static_cast<int>(found - begin());
}

bool is_checkmate(const Position& position) {
  if (!position.in_check()) return false;
  // Most checks leave the king a square.
  const Color us = position.turn();
  const Square king = position.king(us);
  for (const Square to : Squares(king_attacks(king) & ~position.pieces(us))) {
    if ((position.attackers(to, position.occupied() ^ bit(king)) & position.pieces(~us)) == 0)
      return false;
  }
  return MoveList(position).empty();
}

bool has_mate_in_one(const Position& position) {
  const Color us = position.turn();
  const Square king = position.king(~us);
  const Bitboard all = position.occupied();
  const Bitboard ours = position.pieces(us);
  const Bitboard pawns = position.pieces(us, Pawn);
  const auto mates = [&](Move move) { return is_checkmate(position.after(move)); };

  // Checks that are not simply a piece's arriving on a checking square are rare.
  const Bitboard rooks = position.castling_rooks() & ours;
  const auto may_castle = [&](Square rook) {
    return has(rooks, rook) && (between(position.king(us), rook) & all) == 0;
  };
  const bool castling_may_check =
      rooks != 0 && (may_castle(relative_square(us, 0)) || may_castle(relative_square(us, 7))) &&
      (rook_attacks(king, all ^ bit(position.king(us))) & rank_mask(us == White ? 0 : 7)) != 0;
  if ((position.shields(king, ours) & ours) != 0 || (pawns & rank_mask(us == White ? 6 : 1)) != 0 ||
      position.en_passant() != kNoSquare || castling_may_check) {
    const Bitboard near = piece_attacks(us, Queen, king, all) | knight_attacks(king);
    const Bitboard unusual = position.shields(king, ours) | pawns | bit(position.king(us));
    return std::ranges::any_of(MoveList(position), [&](Move move) {
      return (has(near, move.to()) || has(unusual, move.from())) && mates(move);
    });
  }

  std::optional<Flights> flights;
  const auto mates_from = [&](Square from, Bitboard targets) {
    // NOLINTNEXTLINE(readability-use-anyofallof): Squares is no standard range.
    for (const Square to : Squares(targets & ~ours)) {
      if (!flights) flights.emplace(position);
      if (flights->one_is_left_after(from, to)) continue;
      if (position.is_legal(Move(from, to)) && mates(Move(from, to))) return true;
    }
    return false;
  };
  for (const PieceType type : {Knight, Bishop, Rook, Queen}) {
    const Bitboard checking = piece_attacks(~us, type, king, all);
    for (const Square from : Squares(position.pieces(us, type))) {
      if (mates_from(from, piece_attacks(us, type, from, all) & checking)) return true;
    }
  }
  const Bitboard checking = pawn_attacks(~us, bit(king));
  const int back = us == White ? 56 : 8;
  // NOLINTNEXTLINE(readability-use-anyofallof)
  for (const Square from :
       Squares(pawns & (pawn_attacks(~us, checking) | std::rotl(checking, back) |
                        std::rotl(checking, 2 * back)))) {
    if (mates_from(from, checking)) return true;
  }
  return false;
}

int count_moves(const Position& position, int enough) {
  // Outside check, every move of a piece that is not pinned is legal.
  const Color us = position.turn();
  const Bitboard free = position.in_check() ? 0 : position.pieces(us) & ~position.pinned(us);
  int found =
      count(std::rotl(free & position.pieces(Pawn), us == White ? 8 : 56) & ~position.occupied());
  for (const Square from : Squares(free & ~position.pieces(Pawn) & ~position.pieces(King))) {
    if (found >= enough) break;
    found += count(position.attacks_from(from) & ~position.pieces(us));
  }
  return found >= enough ? enough : std::min(enough, MoveList(position).size());
}

uint64_t perft(const Position& position, int depth) {
  if (depth == 0) return 1;
  const MoveList moves(position);
  if (depth == 1) return moves.size();
  uint64_t nodes = 0;
  for (const Move move : moves) nodes += perft(position.after(move), depth - 1);
  return nodes;
}

}  // namespace hunch

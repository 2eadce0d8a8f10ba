#include "chess/movegen.h"

#include <algorithm>

namespace hunch {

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
  return position.in_check() && MoveList(position).empty();
}

bool has_mate_in_one(const Position& position, const MoveList& moves) {
  const Color us = position.turn();
  const Square king = position.king(~us);
  const Bitboard uncovering = position.shields(king, position.pieces(us));
  std::array<Bitboard, 6> checking_squares{};
  for (const PieceType type : {Pawn, Knight, Bishop, Rook, Queen}) {
    checking_squares[type] = piece_attacks(~us, type, king, position.occupied());
  }
  return std::ranges::any_of(moves, [&](Move move) {
    const bool may_check = has(checking_squares[position.type_at(move.from())], move.to()) ||
                           has(uncovering, move.from()) || move.promotion() != NoPiece ||
                           position.is_en_passant(move) || position.is_castling(move);
    return may_check && is_checkmate(position.after(move));
  });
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

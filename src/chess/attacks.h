// Which squares a piece attacks. Sliders use "kindergarten" bitboards: a multiplication gathers
// a line's occupancy into six bits. The tables are small enough to be built at compile time, so
// there is nothing to set up at start and nothing that needs a particular CPU.
#pragma once

#include <algorithm>
#include <array>

#include "chess/types.h"

namespace hunch {
namespace detail {

struct AttackTables {
  std::array<Bitboard, 64> knight, king, diagonal, antidiagonal;
  /// [file][inner six squares of the line]: the attacked files, repeated on every rank.
  std::array<std::array<Bitboard, 64>, 8> along_rank;
  /// [rank][inner six squares of the a-file]: the attacked squares of the a-file.
  std::array<std::array<Bitboard, 64>, 8> along_file;
  std::array<std::array<Bitboard, 64>, 64> line;
};

extern const AttackTables kAttacks;

constexpr Bitboard file_occupancy(Bitboard a_file) { return a_file * 0x0004081020408000 >> 58; }

inline Bitboard slide(Square square, Bitboard line, Bitboard occupied) {
  return line & kAttacks.along_rank[file_of(square)][(line & occupied) * file_mask(1) >> 58];
}

}  // namespace detail

constexpr Bitboard pawn_attacks(Color color, Bitboard pawns) {
  const Bitboard beside = (pawns & ~file_mask(0)) >> 1 | (pawns & ~file_mask(7)) << 1;
  return color == White ? beside << 8 : beside >> 8;
}

inline Bitboard knight_attacks(Square square) { return detail::kAttacks.knight[square]; }
inline Bitboard king_attacks(Square square) { return detail::kAttacks.king[square]; }

inline Bitboard bishop_attacks(Square square, Bitboard occupied) {
  return detail::slide(square, detail::kAttacks.diagonal[square], occupied) |
         detail::slide(square, detail::kAttacks.antidiagonal[square], occupied);
}

inline Bitboard rook_attacks(Square square, Bitboard occupied) {
  const Bitboard on_file = detail::file_occupancy(occupied >> file_of(square) & file_mask(0));
  return detail::slide(square, rank_mask(rank_of(square)), occupied) |
         detail::kAttacks.along_file[rank_of(square)][on_file] << file_of(square);
}

/// Always inline, since the type is often a constant.
[[gnu::always_inline]] inline Bitboard piece_attacks(Color color, PieceType type, Square square,
                                                     Bitboard occupied) {
  switch (type) {
    case Pawn: return pawn_attacks(color, bit(square));
    case Knight: return knight_attacks(square);
    case Bishop: return bishop_attacks(square, occupied);
    case Rook: return rook_attacks(square, occupied);
    case Queen: return bishop_attacks(square, occupied) | rook_attacks(square, occupied);
    case King: return king_attacks(square);
    default: return 0;
  }
}

/// The whole rank, file or diagonal through two squares; empty if there is none.
inline Bitboard line_through(Square a, Square b) { return detail::kAttacks.line[a][b]; }

/// The squares strictly between two that share a line.
inline Bitboard between(Square a, Square b) {
  const Bitboard span = (~Bitboard{0} << a) ^ (~Bitboard{0} << b);
  return line_through(a, b) & span & ~bit(a) & ~bit(b);
}

/// In king steps.
constexpr int distance(Square a, Square b) {
  const int files = file_of(a) - file_of(b);
  const int ranks = rank_of(a) - rank_of(b);
  return std::max({files, -files, ranks, -ranks});
}

}  // namespace hunch

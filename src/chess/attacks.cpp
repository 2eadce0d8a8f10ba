#include "chess/attacks.h"

namespace hunch::detail {
namespace {

/// The squares from `square` in steps of (files, ranks), up to the first that is in `stops`.
constexpr Bitboard ray(Square square, int files, int ranks, Bitboard stops) {
  Bitboard set = 0;
  int file = file_of(square) + files;
  int rank = rank_of(square) + ranks;
  for (; file >= 0 && file < 8 && rank >= 0 && rank < 8; file += files, rank += ranks) {
    set |= bit(square_at(file, rank));
    if (has(stops, square_at(file, rank))) break;
  }
  return set;
}

constexpr Bitboard both_ways(Square square, int files, int ranks, Bitboard stops = 0) {
  return ray(square, files, ranks, stops) | ray(square, -files, -ranks, stops);
}

constexpr AttackTables make_tables() {
  using Steps = std::array<std::array<int, 2>, 4>;
  constexpr Steps kLines = {{{1, 0}, {0, 1}, {1, 1}, {1, -1}}};
  constexpr Steps kJumps = {{{1, 2}, {2, 1}, {2, -1}, {1, -2}}};
  constexpr Bitboard kEverywhere = ~Bitboard{0};

  AttackTables tables{};
  for (Square square = 0; square < 64; ++square) {
    for (const auto [files, ranks] : kJumps) {
      tables.knight[square] |= both_ways(square, files, ranks, kEverywhere);
    }
    for (const auto [files, ranks] : kLines) {
      tables.king[square] |= both_ways(square, files, ranks, kEverywhere);
      const Bitboard line = both_ways(square, files, ranks);
      for (const Square other : Squares(line)) tables.line[square][other] = line | bit(square);
    }
    tables.diagonal[square] = both_ways(square, 1, 1);
    tables.antidiagonal[square] = both_ways(square, 1, -1);
  }
  for (int at = 0; at < 8; ++at) {
    for (Bitboard inner = 0; inner < 64; ++inner) {
      tables.along_rank[at][inner] = both_ways(at, 1, 0, inner << 1) * file_mask(0);
      Bitboard a_file = 0;
      for (const int rank : Squares(inner << 1)) a_file |= bit(square_at(0, rank));
      tables.along_file[at][file_occupancy(a_file)] = both_ways(square_at(0, at), 0, 1, a_file);
    }
  }
  return tables;
}

}  // namespace

constinit const AttackTables kAttacks = make_tables();

}  // namespace hunch::detail

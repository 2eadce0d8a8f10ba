#include "model/tokens/move_tokens.h"

#include <vector>

#include "chess/attacks.h"

namespace hunch {
namespace {

/// By Move::bits().
std::vector<int16_t> number_moves() {
  std::vector<int16_t> tokens(1 << 15, -1);
  int16_t next = 0;
  for (Square from = 0; from < 64; ++from) {
    for (const Square to : Squares(piece_attacks(White, Queen, from, 0) | knight_attacks(from))) {
      tokens[Move(from, to).bits()] = next++;
    }
  }
  for (const Color color : kColors) {
    for (const Square from : Squares(rank_mask(color == White ? 6 : 1))) {
      for (const Square to : Squares(pawn_attacks(color, bit(from)) | bit(from + forward(color)))) {
        for (const PieceType type : {Knight, Bishop, Rook, Queen})
          tokens[Move(from, to, type).bits()] = next++;
      }
    }
  }
  return tokens;
}

}  // namespace

int move_token(Move move) {
  static const std::vector<int16_t> tokens = number_moves();
  return tokens[move.bits()];
}

}  // namespace hunch

#include "model/tokens/move_tokens.h"

#include <vector>

#include "chess/attacks.h"

namespace hunch {
namespace {

std::vector<Move> list_moves() {
  std::vector<Move> moves;
  for (Square from = 0; from < 64; ++from) {
    for (const Square to : Squares(piece_attacks(White, Queen, from, 0) | knight_attacks(from)))
      moves.emplace_back(from, to);
  }
  for (const Color color : kColors) {
    for (const Square from : Squares(rank_mask(color == White ? 6 : 1))) {
      for (const Square to : Squares(pawn_attacks(color, bit(from)) | bit(from + forward(color)))) {
        for (const PieceType type : {Knight, Bishop, Rook, Queen})
          moves.emplace_back(from, to, type);
      }
    }
  }
  return moves;
}

/// By Move::bits().
std::vector<int16_t> number_moves() {
  std::vector<int16_t> tokens(1 << 15, -1);
  for (int16_t token = 0; token < kMoveTokens; ++token) tokens[move_of_token(token).bits()] = token;
  return tokens;
}

}  // namespace

int move_token(Move move) {
  static const std::vector<int16_t> tokens = number_moves();
  return tokens[move.bits()];
}

Move move_of_token(int token) {
  static const std::vector<Move> moves = list_moves();
  return moves[token];
}

}  // namespace hunch

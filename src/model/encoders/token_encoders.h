// Encoders that spell the board out as tokens, from White's side, with no history and no features.
#pragma once

#include <memory>

#include "model/encoder.h"

namespace hunch {

/// Every move that a queen or a knight could make, then the promotions.
inline constexpr int kMoveTokens = 1968;
int move_token(Move move);

/// 0 for none, then knight to queen.
inline constexpr int kPromotionClasses = 5;
constexpr int promotion_class(Move move) {
  return move.promotion() == NoPiece ? 0 : move.promotion();
}

/// 70 tokens: the 64 squares, the side to move, four castling rights and the en passant file.
std::unique_ptr<Encoder> make_board_encoder(const ModelSpec& spec);

/// Athena's: a FEN padded to 77 characters, then a move. So each move is a row of the batch.
std::unique_ptr<Encoder> make_fen_encoder(const ModelSpec& spec);

}  // namespace hunch

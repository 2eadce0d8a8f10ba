#pragma once

#include <memory>

#include "model/encoder.h"

namespace hunch {

/// 0 for none, then knight to queen.
inline constexpr int kPromotionClasses = 5;
constexpr int promotion_class(Move move) {
  return move.promotion() == NoPiece ? 0 : move.promotion();
}

/// 70 tokens from White's side, with no history: the 64 squares, the side to move, four castling
/// rights and the en passant file.
std::unique_ptr<Encoder> make_board_encoder(const ModelSpec& spec);

}  // namespace hunch

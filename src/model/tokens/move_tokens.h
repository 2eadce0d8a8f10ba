#pragma once

#include "chess/types.h"

namespace hunch {

/// Every move that a queen or a knight could make, then the promotions.
inline constexpr int kMoveTokens = 1968;
int move_token(Move move);
Move move_of_token(int token);

}  // namespace hunch

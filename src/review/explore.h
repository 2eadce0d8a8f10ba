// A review of one position, and of the move that led to it.
#pragma once

#include "review/review.h"

namespace hunch {

/// A move with the score, its player's, that it has had on some screen.
struct KnownScore {
  Move move;
  Score score;
};

/// `context` is the side to move's. `known` is of the position before the last move, with the best
/// move first: those scores are kept. Null if the judge's answers have yet to come from outside.
Json explore_position(const Reviewer& reviewer, const Game& game, const Context& context,
                      std::span<const KnownScore> known);

}  // namespace hunch

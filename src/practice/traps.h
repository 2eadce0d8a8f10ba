// The sound moves of a position, by how often people go wrong in reply.
#pragma once

#include "review/review.h"

namespace hunch {

/// `context` is the side to move's. Null if the judge's answers have yet to come from outside.
Json find_traps(const Reviewer& reviewer, const Game& game, const Context& context);

}  // namespace hunch

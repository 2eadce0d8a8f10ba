// A player's errors over many games, against those of players of the same rating in the same
// positions. docs/practice.md has the method.
#pragma once

#include <span>

#include "review/peer_errors.h"
#include "util/json.h"

namespace hunch {

/// One side's rows in one game, each [by, name, moves, errors, expected, ply of the first error].
/// `review` has its `moves` and `opening`, and `peers` go with the moves.
Json tally_against_peers(const Json& review, std::span<const PeerErrors> peers, Color color);

/// From a list with such rows for each game. The findings name games by their place in it, from 0.
Json compare_with_peers(const Json& games);

}  // namespace hunch

// Winning won games, with no search: what the rules alone say about each move.
#pragma once

#include <bitset>

#include "chess/movegen.h"
#include "predict/predictor.h"

namespace hunch {

/// The moves that give away a win by drawing or by shuffling, as a flag for each of `moves`, which
/// are sorted best first. None is flagged unless the best of the others keeps the mover ahead: by
/// its `value` if it has one, and else by material.
std::bitset<MoveList::kCapacity> moves_that_squander(const Game& game,
                                                     std::span<const MovePrediction> moves);

bool faces_lone_king(const Position& position);

/// How well people of a rating finish a won game, from 0 to 1.
double finishing_skill(const Context& context);

/// Makes a human model's `p_play` shun the moves that squander a win, as far as its rating would.
void shun_draws(const Game& game, const Context& context, std::span<MovePrediction> moves);

}  // namespace hunch

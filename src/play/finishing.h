// The rules for finishing a won game. They need no search, only the rules of chess.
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

/// DrawRule::ByRating: lowers the `p_play` of the moves that squander a win by finishing_skill().
void avoid_draws_by_rating(const Game& game, const Context& context,
                           std::span<MovePrediction> moves);

/// Multiplies the odds of playing a mate in one: not at all up to 1000, and by ten from 1500.
void favour_mates(const Position& position, const Context& context,
                  std::span<MovePrediction> moves);

/// DrawRule::RankLast: lowers their `p` below that of every other move, and sorts the moves again.
void rank_draws_last(const Game& game, Prediction& prediction);

}  // namespace hunch

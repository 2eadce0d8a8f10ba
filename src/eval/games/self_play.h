#pragma once

#include "data/records/game_record.h"
#include "play/sampling.h"

namespace hunch {

/// A game of the model against itself, with the ratings and the time control of `players`, and all
/// that a player does: it takes its time, resigns, and offers and accepts draws. A draw is claimed
/// as soon as it can be.
GameRecord play_whole_game(const Predictor& model, const GameInfo& players,
                           const Sampling& sampling, uint64_t seed);

/// In nats, of the first `plies` of one such game: the sum of each choice's entropy along a line
/// that is drawn by those choices. Its mean over many seeds is the entropy of the openings.
struct OpeningEntropy {
  double played;     ///< By the move policy.
  double predicted;  ///< By `p`, which is what the model expects of people.
};
OpeningEntropy opening_entropy(const Predictor& model, const GameInfo& players,
                               const Sampling& sampling, int plies, uint64_t seed);

}  // namespace hunch

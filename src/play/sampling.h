#pragma once

#include <span>
#include <vector>

#include "predict/predictor.h"
#include "util/random.h"

namespace hunch {

struct Sampling {
  /// 1 plays as the model is calibrated to; lower favours likely moves; 0 always takes the
  /// likeliest.
  double temperature = 1;
  /// Only the likeliest moves that together reach this probability are played.
  double top_p = 1;
};

/// The chance of playing each of `moves`, which are sorted likeliest first and not empty.
std::vector<double> play_probabilities(std::span<const MovePrediction> moves,
                                       const Sampling& sampling);

/// The index of the move to play.
size_t sample_move(std::span<const MovePrediction> moves, const Sampling& sampling, Random& random);

}  // namespace hunch

#pragma once

#include <span>
#include <vector>

#include "predict/predictor.h"
#include "util/random.h"

namespace hunch {

struct Sampling {
  /// Lower than 1 favours likely moves, and 0 always takes the likeliest. Without one, a human
  /// model plays as it is calibrated to, as at 1, and an engine-trained one does not sample.
  std::optional<double> temperature = {};
  /// Only the likeliest moves that together reach this probability are played.
  double top_p = 1;
};

/// The chance of playing each of `moves`, which are sorted likeliest first and not empty.
std::vector<double> play_probabilities(std::span<const MovePrediction> moves,
                                       const Sampling& sampling);

/// The index of the move to play.
size_t sample_move(std::span<const MovePrediction> moves, const Sampling& sampling, Random& random);

}  // namespace hunch

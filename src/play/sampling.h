#pragma once

#include <optional>
#include <vector>

#include "predict/predictor.h"
#include "util/random.h"

namespace hunch {

/// What the caller adds to a model's move policy.
struct Sampling {
  /// Lower than 1 favours likely moves, and 0 always takes the likeliest.
  std::optional<double> temperature = {};
  /// Only the moves likeliest to be played, until together they reach this probability, are kept.
  double top_p = 1;
  /// Short of time, a Player runs out of it as often as people do.
  bool loses_on_time = false;

  /// Without a temperature, the policy decides whether to sample.
  double temperature_for(bool plays_first_move) const {
    return temperature.value_or(plays_first_move ? 0 : 1);
  }
};

/// The chance of playing each of the prediction's moves, of which there must be some.
std::vector<double> play_probabilities(const Prediction& prediction, const Sampling& sampling);

/// The move to play.
const MovePrediction& sample_move(const Prediction& prediction, const Sampling& sampling,
                                  Random& random);

}  // namespace hunch

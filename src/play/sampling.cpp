#include "play/sampling.h"

#include <cmath>
#include <numeric>

namespace hunch {

std::vector<double> play_probabilities(std::span<const MovePrediction> moves,
                                       const Sampling& sampling) {
  std::vector<double> weights(moves.size());
  weights[0] = 1;
  if (sampling.temperature == 0 || moves[0].p_play == 0) return weights;
  for (size_t i = 1; i < moves.size(); ++i)
    weights[i] = std::pow(moves[i].p_play / moves[0].p_play, 1 / sampling.temperature);

  const double wanted = sampling.top_p * std::accumulate(weights.begin(), weights.end(), 0.0);
  double kept = weights[0];
  for (double& weight : std::span(weights).subspan(1)) {
    if (kept >= wanted) weight = 0;
    kept += weight;
  }
  for (double& weight : weights) weight /= kept;
  return weights;
}

size_t sample_move(std::span<const MovePrediction> moves, const Sampling& sampling,
                   Random& random) {
  const std::vector<double> chances = play_probabilities(moves, sampling);
  double rest = random.uniform();
  for (size_t i = 0; i < chances.size(); ++i) {
    rest -= chances[i];
    if (rest < 0) return i;
  }
  return 0;
}

}  // namespace hunch

#include "play/sampling.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace hunch {

std::vector<double> play_probabilities(std::span<const MovePrediction> moves,
                                       const Sampling& sampling) {
  std::vector<double> weights(moves.size());
  const bool outright =
      std::ranges::all_of(moves.subspan(1), [](const auto& move) { return move.p_play == 0; });
  const auto chance = outright ? &MovePrediction::p : &MovePrediction::p_play;
  const double temperature = sampling.temperature.value_or(outright ? 0 : 1);
  // A rule may have set the likeliest move aside, so the first is not always the one to play.
  const auto top = std::ranges::max_element(moves, {}, chance);
  const bool greedy = temperature == 0 || (*top).*chance == 0;
  for (size_t i = 0; i < moves.size() && !greedy; ++i) {
    weights[i] = std::pow(moves[i].*chance / (*top).*chance, 1 / temperature);
  }
  weights[top - moves.begin()] = 1;

  const double wanted = sampling.top_p * std::accumulate(weights.begin(), weights.end(), 0.0);
  double kept = 1;
  for (size_t i = 0; i < moves.size(); ++i) {
    if (&moves[i] == &*top) continue;
    if (kept >= wanted) weights[i] = 0;
    kept += weights[i];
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

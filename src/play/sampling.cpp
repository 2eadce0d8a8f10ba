#include "play/sampling.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace hunch {
namespace {

/// Keeps the heaviest weights until they reach `share` of the total, and always the very heaviest.
void keep_heaviest(std::span<double> weights, double share) {
  std::vector<size_t> order(weights.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return weights[i]; });
  const double wanted = share * std::accumulate(weights.begin(), weights.end(), 0.0);
  double kept = 0;
  for (const size_t i : order) {
    if (kept > 0 && kept >= wanted) weights[i] = 0;
    kept += weights[i];
  }
}

}  // namespace

std::vector<double> play_probabilities(const Prediction& prediction, const Sampling& sampling) {
  const std::vector<MovePrediction>& moves = prediction.moves;
  // A temperature cannot spread a `p_play` that is all on one move, so it then works on `p`.
  const double temperature = sampling.temperature_for(prediction.plays_first_move);
  const auto chance =
      prediction.plays_first_move && temperature > 0 ? &MovePrediction::p : &MovePrediction::p_play;
  // The moves are in the order of `p`, so the first is not always the likeliest to be played.
  const auto top = std::ranges::max_element(moves, {}, chance);
  const bool greedy = temperature == 0 || (*top).*chance == 0;
  std::vector<double> weights(moves.size());
  for (size_t i = 0; i < moves.size() && !greedy; ++i) {
    weights[i] = std::pow(moves[i].*chance / (*top).*chance, 1 / temperature);
  }
  weights[top - moves.begin()] = 1;

  if (sampling.top_p < 1) keep_heaviest(weights, sampling.top_p);
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= sum;
  return weights;
}

const MovePrediction& sample_move(const Prediction& prediction, const Sampling& sampling,
                                  Random& random) {
  const std::vector<double> chances = play_probabilities(prediction, sampling);
  double rest = random.uniform();
  for (size_t i = 0; i < chances.size(); ++i) {
    rest -= chances[i];
    if (rest < 0) return prediction.moves[i];
  }
  // Rounding can leave the chances just short of 1.
  return prediction.moves[std::ranges::max_element(chances) - chances.begin()];
}

}  // namespace hunch

#pragma once

#include "graph/tensor.h"
#include "model/losses/objective.h"

namespace hunch {

/// Small networks that between them have every head.
std::vector<ModelSpec> specs_with_every_loss();

/// A batch of four positions from 1. e4 e5 2. Nf3 Nc6 3. Bb5 1-0, for a network with noisy weights:
///
///   0: 1. e4 is played, at an unknown time.
///   1: 2... Nc6 is played, in kThinkShare of the clock.
///   2: After 1. e4, a label gives +30, with e5 the best at +30, c5 at -20, and f6 mated in 4.
///   3: After 1. e4 e5, a label scores every move: Nf3 at +100, d4 at +50, and the rest at -2000.
///
/// With a row for each move, it has only the three scored moves of position 2.
struct LossTrial {
  static constexpr float kThinkShare = 0.03F;
  static constexpr std::array kPlies = {0, 3, 1, 2};

  LossTrial(const ModelSpec& spec, const LossSettings& settings);

  /// The game before a position of the batch.
  Game game_at(int position) const;

  std::unique_ptr<Encoder> encoder;
  Objective objective;
  Tensors weights;
  GameRecord record;
  Batch batch;
};

}  // namespace hunch

// The direct action-value head gives two numbers for each move: the logit of the chance to win,
// and how near a mate is.
#pragma once

#include <cmath>

#include "data/records/label.h"

namespace hunch {

/// 1 for a move that mates, falling towards 0 with the distance; negative if the mover is mated.
inline double mate_nearness(const LabelScore& score) {
  return score.mate == 0 ? 0 : std::copysign(1 / std::sqrt(std::abs(score.mate)), score.mate);
}

/// The scaling study's value, from -1 to 1, and the chance to win that it stands for.
inline constexpr double kValueCentipawns = 1000;

inline double squashed_value(const LabelScore& score) {
  return score.mate == 0 ? std::tanh(score.centipawns / kValueCentipawns)
                         : std::copysign(1, score.mate);
}

inline double chance_of_value(double value) {
  return LabelScore{kValueCentipawns * std::atanh(value)}.win_chance();
}

}  // namespace hunch

#pragma once

#include <algorithm>
#include <cmath>

#include "util/logistic.h"

namespace hunch {

/// Scores are held within this many centipawns, and any mate counts as this many, as on Lichess.
inline constexpr int kScoreLimit = 1000;

inline constexpr double kLogOddsPerCentipawn = 0.00368208;

/// Lichess's curve from centipawns to the expected score, from 0 to 1.
inline double win_chance(int centipawns) { return logistic(kLogOddsPerCentipawn * centipawns); }

/// The drops in that chance from which Lichess marks a move.
inline constexpr double kInaccuracyDrop = 0.05;
inline constexpr double kMistakeDrop = 0.10;
inline constexpr double kBlunderDrop = 0.15;

inline int centipawns_for(double chance) {
  chance = std::clamp(chance, 0.001, 0.999);
  return static_cast<int>(std::lround(std::log(chance / (1 - chance)) / kLogOddsPerCentipawn));
}

/// An engine's score for the side to move.
struct Score {
  int value = 0;  ///< Centipawns, or moves to mate; negative if the mover is mated.
  bool mate = false;

  int centipawns() const {
    if (mate) return value > 0 ? kScoreLimit : -kScoreLimit;
    return std::clamp(value, -kScoreLimit, kScoreLimit);
  }

  bool operator==(const Score&) const = default;
};

}  // namespace hunch

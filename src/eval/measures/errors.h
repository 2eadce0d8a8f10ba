#pragma once

#include <array>
#include <vector>

#include "chess/movegen.h"
#include "engine/engine_pool.h"

namespace hunch {

/// What a move costs, or a mix of moves on average.
struct Cost {
  double centipawns = 0;
  double blunder = 0;  ///< Loses 15 points of winning chances or more.
  double mistake = 0;  ///< Loses 10 or more, so every blunder is one too.

  void add(const Cost& other, double weight) {
    centipawns += weight * other.centipawns;
    blunder += weight * other.blunder;
    mistake += weight * other.mistake;
  }
};

/// Every legal move's cost against the engine's best.
class MoveCosts {
 public:
  MoveCosts(EnginePool& engine, const Position& position)
      : moves_(position), scores_(engine.score_moves(position)) {
    for (const Score& score : scores_) best_ = std::max(best_, score.centipawns());
  }

  /// The position's score for the side to move.
  int centipawns() const { return best_; }
  /// Within two pawns of equal, where errors say most about strength.
  bool balanced() const { return std::abs(best_) <= 200; }

  Cost of(Move move) const {
    const int score = scores_[moves_.index_of(move)].centipawns();
    const double drop = win_chance(best_) - win_chance(score);
    return {static_cast<double>(best_ - score), drop >= kBlunderDrop ? 1.0 : 0.0,
            drop >= kMistakeDrop ? 1.0 : 0.0};
  }

 private:
  MoveList moves_;
  std::vector<Score> scores_;
  int best_ = -kScoreLimit;
};

}  // namespace hunch

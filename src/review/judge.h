// The objective side of a review: who says what a move is worth.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/score.h"
#include "predict/predictor.h"

namespace hunch {

struct ScoredLine {
  Score score;              ///< For the side to move.
  std::vector<Move> moves;  ///< Never empty.
};

class Judge {
 public:
  virtual ~Judge() = default;

  virtual std::string name() const = 0;
  /// Whether it searches deeply enough for its scores and its mates to be taken as true.
  virtual bool is_engine() const = 0;

  /// The best line, then one for each of `others` that is not the best. The game must have a legal
  /// move. The same question gets the same answer. Safe to call from many threads.
  virtual std::vector<ScoredLine> assess(const Game& game, std::span<const Move> others) const = 0;
};

/// Follows an engine-trained model's own lines for a few moves. It keeps a reference to `strong`.
std::unique_ptr<Judge> make_model_judge(const Predictor& strong);

}  // namespace hunch

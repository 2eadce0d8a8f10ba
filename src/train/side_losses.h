// How the heads in `model.side_heads` learn.
#pragma once

#include <vector>

#include "data/records/game_record.h"
#include "model/encoder.h"

namespace at {
class Tensor;
}  // namespace at

namespace hunch {

/// A position that is being made into an example.
struct Lesson {
  const GameRecord& record;  ///< The whole game, with what came after.
  int ply;
  const Game& game;
  const MoveList& moves;
  Color side;  ///< That the encoder sees the board from.
};

struct SideLoss {
  /// Appends the position's targets, as many as the head has outputs for it.
  void (*add_targets)(const Lesson& lesson, std::vector<float>& targets);
  /// Summed over the positions. The two tensors have the same shape.
  at::Tensor (*loss)(const at::Tensor& output, const at::Tensor& targets);
};

/// By the name of the head.
Registry<SideLoss>& side_losses();

}  // namespace hunch

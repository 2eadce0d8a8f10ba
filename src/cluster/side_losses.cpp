#include "train/side_losses.h"

#include <ATen/ATen.h>

#include "model/encoders/token_encoders.h"

namespace hunch {
namespace {

void add_legal_moves(const Lesson& lesson, std::vector<float>& targets) {
  const size_t first = targets.size();
  targets.resize(first + kMoveTokens);
  for (const Move move : lesson.moves)
    targets[first + move_token(move.relative_to(lesson.side))] = 1;
}

/// A position's loss is the mean over its moves.
at::Tensor legal_loss(const at::Tensor& logits, const at::Tensor& targets) {
  return at::binary_cross_entropy_with_logits(logits, targets, {}, {}, at::Reduction::Sum) /
         kMoveTokens;
}

/// From the game's %eval comments or its labels; -1 where there is none.
void add_engine_chance(const Lesson& lesson, std::vector<float>& targets) {
  const Label* label = lesson.record.label_at(lesson.ply);
  const bool scored = label != nullptr && label->score;
  targets.push_back(scored ? static_cast<float>(label->score->win_chance()) : -1);
}

at::Tensor engine_loss(const at::Tensor& logits, const at::Tensor& targets) {
  return ((at::softplus(logits) - logits * targets) * (targets >= 0)).sum();
}

}  // namespace

Registry<SideLoss>& side_losses() {
  static Registry<SideLoss> all("side loss", {{"legal", {add_legal_moves, legal_loss}},
                                              {"engine", {add_engine_chance, engine_loss}}});
  return all;
}

}  // namespace hunch

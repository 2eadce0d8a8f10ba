#pragma once

#include <memory>

#include "model/heads/head.h"

namespace hunch {

/// Adds the outputs of the spec's policy and of its action values, where it has them.
void add_move_heads(Graph& graph, const ModelSpec& spec, MoveInput& moves);

void add_move_losses(Losses& losses);

/// Null if the spec has none.
std::unique_ptr<ActionValues> make_action_values(const ModelSpec& spec);

/// For a PolicyHead: outputs `logits` [batch, classes] as `part`, and gives each legal move its
/// own.
Value add_move_part(Graph& graph, MovePart part, Value logits);

/// Adds the cross-entropy of a part, against the class that `class_of` gives the move to learn.
void add_move_part_loss(Losses& losses, MovePart part, int (*class_of)(Move, Color side),
                        double weight = 1);

/// The label's best move or, if it names none, a scored move that is about as good as the position.
std::optional<Move> move_to_learn(const Label& label);

/// Appends each legal move's share of the policy's target. With a `temperature`, in centipawns, and
/// a score for every move, the shares follow the scores. Otherwise the move to learn has it all.
void append_policy_target(const TrainingPosition& position, double temperature,
                          std::vector<float>& out);

}  // namespace hunch

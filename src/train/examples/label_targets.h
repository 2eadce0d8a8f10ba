#pragma once

#include "data/records/label.h"
#include "train/examples/examples.h"

namespace hunch {

/// The label's best move or, if it names none, a scored move that is about as good as the position.
std::optional<Move> move_to_learn(const Label& label);

/// Whether a model has a head that can learn from the label; null stands for a played move.
bool can_learn_from(const ModelSpec& spec, const Label* label);

/// Adds a policy target that follows the scores, if every move has one and `temperature` is not 0.
/// `first` is where `moves` start in the batch's list.
bool add_soft_policy(const Label& label, const MoveList& moves, int32_t first, double temperature,
                     Examples& examples);

/// Adds the values of the position and of those of `moves` that have a score.
void add_values(const Label& label, const MoveList& moves, int32_t first, const RunConfig& config,
                const ValueBins& bins, Examples& examples);

}  // namespace hunch

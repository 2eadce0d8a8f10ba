// The step of a move policy that runs the network once more on the position after each of its best
// few moves. It goes no deeper.
#pragma once

#include <span>

#include "predict/predictor.h"

namespace hunch {

/// Moves all of `p_play` to the candidate that `policy.successors` ranks first. `p` and `value`
/// stay those of the first pass. The successors of all queries make one batch for `network`.
void choose_by_successors(const Predictor& network, const MovePolicy& policy,
                          std::span<const Query> queries, std::span<Prediction> predictions);

}  // namespace hunch

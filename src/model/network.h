#pragma once

#include <string_view>

#include "model/encoder.h"
#include "model/graph.h"
#include "model/spec.h"

namespace hunch {

// The outputs that losses and predictions look for.

/// [moves, 1]: the log-probability of each legal move.
inline constexpr std::string_view kPolicyOutput = "policy";
/// [batch, 3]: logits of a win, a draw and a loss for the side to move.
inline constexpr std::string_view kResultOutput = "result";

/// One position with a usual number of legal moves, for counting operations.
inline constexpr Sizes kTypicalSizes = {.batch = 1, .moves = 32};

/// The whole network for training. Graph::for_play() prunes it.
Graph build_network(const ModelSpec& spec, const Encoder& encoder);

}  // namespace hunch

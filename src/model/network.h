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
/// [moves, 2]: a Beta distribution over the share of the clock that each move takes (think_time.h).
inline constexpr std::string_view kTimeOutput = "time";
/// [batch, plies, 4096]: logits of 64 * from + to for the plies after the played move. Training
/// only.
inline constexpr std::string_view kFutureOutput = "future";
/// [batch, width]: the mean of the tokens that the policy reads.
inline constexpr std::string_view kEmbeddingOutput = "embedding";

/// One position with a usual number of legal moves, for counting operations.
inline constexpr Sizes kTypicalSizes = {.batch = 1, .moves = 32};

/// The whole network for training. Graph::for_play() prunes it.
Graph build_network(const ModelSpec& spec, const Encoder& encoder);

}  // namespace hunch

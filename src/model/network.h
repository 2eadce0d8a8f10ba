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

/// [batch, 1]: the position's squashed_value() (action_value.h).
inline constexpr std::string_view kValueOutput = "value";
/// [moves, 2]: each move's value, directly (action_value.h).
inline constexpr std::string_view kActionValueOutput = "action_values";
/// [moves, bins]: logits of each move's value, as a class (value_bins.h).
inline constexpr std::string_view kValueBinsOutput = "value_bins";
/// [batch, classes]: logits of the parts of a move, from White's side and legal or not, which some
/// policies are put together from. Training only.
inline constexpr std::string_view kFromOutput = "from";
inline constexpr std::string_view kToOutput = "to";
inline constexpr std::string_view kPairOutput = "pair";
inline constexpr std::string_view kPromotionOutput = "promotion";

/// The sizes of one position, for counting operations. By default it has a usual number of moves.
inline Sizes sizes_of_position(const Encoder& encoder, int moves = 32) {
  return {.batch = encoder.row_per_move() ? moves : 1, .moves = moves};
}

/// The whole network for training. Graph::for_play() prunes it.
Graph build_network(const ModelSpec& spec, const Encoder& encoder);

}  // namespace hunch

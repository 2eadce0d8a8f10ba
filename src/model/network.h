#pragma once

#include <string_view>

#include "graph/graph.h"
#include "model/encoder.h"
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
/// policies are put together from.
inline constexpr std::string_view kFromOutput = "from";
inline constexpr std::string_view kToOutput = "to";
inline constexpr std::string_view kPairOutput = "pair";
inline constexpr std::string_view kPromotionOutput = "promotion";
/// [batch, 1968]: logits of every move that chess allows, by move_token(), legal here or not.
inline constexpr std::string_view kVocabularyOutput = "vocabulary";
/// [1, tokens, width]: a causal model's outputs with this prefix are the keys and values of the
/// tokens that it was given.
inline constexpr std::string_view kCacheOutputs = "cache.";

/// The input that takes what such an output gave for the earlier tokens.
inline std::string past_input(std::string_view output) {
  return fmt::format("past.{}", output.substr(kCacheOutputs.size()));
}

/// The sizes of one position, for counting operations. By default it has a usual number of moves,
/// and a game of 60 plies behind it.
inline Sizes sizes_of_position(const Encoder& encoder, int moves = 32) {
  return {.batch = encoder.row_per_move() ? moves : 1, .moves = moves, .sequence = 63};
}

/// The whole network for training. Graph::for_play() prunes it.
Graph build_network(const ModelSpec& spec, const Encoder& encoder);

/// For an encoder that reads a whole game: the network of play for one new token, with the keys and
/// values of the sequence before it as further inputs. It has the same outputs.
Graph build_step_network(const ModelSpec& spec, const Encoder& encoder);

}  // namespace hunch

#pragma once

#include <string_view>

#include "graph/graph.h"
#include "model/encoder.h"
#include "model/spec.h"

namespace hunch {

// The outputs that every family shares. A family's own heads name theirs.

/// [moves, 1]: the log-probability of each legal move.
inline constexpr std::string_view kPolicyOutput = "policy";
/// [batch, 3]: logits of a win, a draw and a loss for the side to move.
inline constexpr std::string_view kResultOutput = "result";
/// [moves, 2]: a Beta distribution over the share of the clock that each move takes (think_time.h).
inline constexpr std::string_view kTimeOutput = "time";
/// [batch, width]: the mean of the tokens that the policy reads.
inline constexpr std::string_view kEmbeddingOutput = "embedding";

/// [1, tokens, width]: a causal model's outputs with this prefix are the keys and values of the
/// tokens that it was given.
inline constexpr std::string_view kCacheOutputs = "cache.";

/// The input that takes what such an output gave for the earlier tokens.
inline std::string past_input(std::string_view output) {
  return fmt::format("past.{}", output.substr(kCacheOutputs.size()));
}

/// The sizes of one position, for counting operations. By default it has usual numbers of moves
/// and pieces, and a game of 60 plies behind it.
inline Sizes sizes_of_position(const Encoder& encoder, int moves = 32, int pieces = 23) {
  return {.batch = encoder.row_per_move() ? moves : 1,
          .moves = moves,
          .sequence = 63,
          .pieces = pieces};
}

/// If `given`, an Error that says that the key of [model] does not fit the spec's encoder.
void refuse_setting(const ModelSpec& spec, bool given, std::string_view key);

/// The whole network for training. Graph::for_play() prunes it.
Graph build_network(const ModelSpec& spec, const Encoder& encoder);

/// For an encoder that reads a whole game: the network of play for one new token, with the keys and
/// values of the sequence before it as further inputs. It has the same outputs.
Graph build_step_network(const ModelSpec& spec, const Encoder& encoder);

}  // namespace hunch

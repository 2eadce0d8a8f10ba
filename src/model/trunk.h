#pragma once

#include <string>

#include "model/graph.h"
#include "model/spec.h"

namespace hunch {

/// Tokens on their way through the network.
struct Stream {
  Value tokens;  ///< [batch, tokens, width], the 64 squares first.
  /// [batch, width]: ratings, clocks and the like, if the encoder gives them.
  std::optional<Value> condition;
};

/// Depth-muP's factor on each residual branch, and on the learning rate inside the blocks.
double depth_factor(const ModelSpec& spec);

/// Embeds the inputs and runs the blocks. The result is not normalised.
Stream build_trunk(Graph& graph, const ModelSpec& spec);

/// One pre-norm transformer block.
Stream transformer_block(Graph& graph, const ModelSpec& spec, const std::string& name,
                         Stream stream);

/// The tokens under the spec's norm, which with FiLM takes its gain and bias from the condition.
Value normalized_tokens(Graph& graph, const ModelSpec& spec, const std::string& name,
                        Stream stream);

}  // namespace hunch

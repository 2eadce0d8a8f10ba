#pragma once

#include <string>

#include "model/graph.h"
#include "model/spec.h"

namespace hunch {

/// Square tokens on their way through the network.
struct Stream {
  Value tokens;     ///< [batch, 64, width]
  Value condition;  ///< [batch, width]: ratings, clocks and the like.
};

/// Embeds the inputs and runs the blocks. The result is not normalised.
Stream build_trunk(Graph& graph, const ModelSpec& spec);

/// One pre-norm transformer block.
Stream transformer_block(Graph& graph, const ModelSpec& spec, const std::string& name,
                         Stream stream);

/// The tokens under the spec's norm, which with FiLM takes its gain and bias from the condition.
Value normalized_tokens(Graph& graph, const ModelSpec& spec, const std::string& name,
                        Stream stream);

}  // namespace hunch

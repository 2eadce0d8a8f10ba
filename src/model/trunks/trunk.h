// A trunk takes the embedded tokens to the heads. This file has what all trunks share.
#pragma once

#include <functional>
#include <string>

#include "graph/graph.h"
#include "model/encoder.h"
#include "model/spec.h"

namespace hunch {

/// Gives tokens of the same shape, not normalised.
using Trunk = Stream (*)(Graph&, const ModelSpec&, Stream);

/// Gives [batch, heads, 64, 64] to add to the scores of a transformer's attention, from its
/// normalised tokens. Nothing if the spec does not ask for it.
using AttentionBias = std::optional<Value> (*)(Graph&, const ModelSpec&, const std::string& name,
                                               Stream);

/// Depth-muP's factor on each residual branch, and on the learning rate inside the blocks.
double depth_factor(const ModelSpec& spec);

// The parts that a trunk is put together from.

using Block = std::function<Stream(Graph&, const ModelSpec&, const std::string& name, Stream)>;

/// `depth` blocks, named blocks.0 and on, `iterations` times.
Stream run_blocks(Graph& graph, const ModelSpec& spec, Stream stream, const Block& block);

/// For a trunk that knows only a board: runs it on the 64 squares. Any other tokens become its
/// condition, and afterwards each gets a summary of the squares.
Stream run_on_squares(Graph& graph, const ModelSpec& spec, Stream stream, Trunk trunk);

/// Adds a projection of the condition, if there is one, to every token.
void add_condition(Graph& graph, const std::string& name, Stream& stream);

/// Adds a residual branch, with the spec's dropout and depth-muP.
void add_branch(Graph& graph, const ModelSpec& spec, Value branch, Stream& stream);

/// The tokens under the spec's norm, which with FiLM takes its gain and bias from the condition.
Value normalized_tokens(Graph& graph, const ModelSpec& spec, const std::string& name,
                        Stream stream);

}  // namespace hunch

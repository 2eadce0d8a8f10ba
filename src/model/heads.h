#pragma once

#include "model/graph.h"
#include "model/spec.h"

namespace hunch {

/// What a head reads.
struct HeadInput {
  Value tokens;   ///< [batch, tokens, width], normalised.
  Value summary;  ///< [batch, width or twice that]: the tokens' mean, and any condition.
};

// network.h gives the shape and the meaning of each head's output.

/// Adds the outputs of the policy, if the spec has one, and of the action values.
void add_move_heads(Graph& graph, const ModelSpec& spec, HeadInput input);
Value value_head(Graph& graph, HeadInput input);
Value future_head(Graph& graph, const ModelSpec& spec, HeadInput input);
Value result_head(Graph& graph, const ModelSpec& spec, HeadInput input);
/// Also reads how surprising `policy` finds each move, without sending gradients into it.
Value time_head(Graph& graph, const ModelSpec& spec, HeadInput input, Value policy);

}  // namespace hunch

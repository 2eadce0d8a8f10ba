#pragma once

#include "graph/graph.h"
#include "model/spec.h"
#include "util/registry.h"

namespace hunch {

/// What a head reads.
struct HeadInput {
  Value tokens;   ///< [batch, tokens, width], normalised.
  Value summary;  ///< [batch, width or twice that]: the pooled tokens, and any condition.
};

/// Gives an output that only training uses. A side loss of the same name (train/side_losses.h) says
/// what it should be.
using SideHead = Value (*)(Graph&, const ModelSpec&, HeadInput);

/// By the names in `model.side_heads`.
Registry<SideHead>& side_heads();

// network.h gives the shape and the meaning of each head's output.

/// Adds the outputs of the policy, if the spec has one, and of the action values.
void add_move_heads(Graph& graph, const ModelSpec& spec, HeadInput input);
Value value_head(Graph& graph, HeadInput input);
Value future_head(Graph& graph, const ModelSpec& spec, HeadInput input);
Value result_head(Graph& graph, const ModelSpec& spec, HeadInput input);
/// Also reads how surprising `policy` finds each move, without sending gradients into it.
Value time_head(Graph& graph, const ModelSpec& spec, HeadInput input, Value policy);

}  // namespace hunch

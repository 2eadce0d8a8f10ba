#pragma once

#include "model/graph.h"
#include "model/spec.h"

namespace hunch {

/// What a head reads.
struct HeadInput {
  Value tokens;   ///< [batch, 64, width], normalised.
  Value summary;  ///< [batch, 2 * width]: the tokens' mean, and the condition.
};

// network.h gives the shape and the meaning of each head's output.

Value policy_head(Graph& graph, const ModelSpec& spec, HeadInput input);
Value future_head(Graph& graph, const ModelSpec& spec, HeadInput input);
Value result_head(Graph& graph, const ModelSpec& spec, HeadInput input);
/// Also reads how surprising `policy` finds each move, without sending gradients into it.
Value time_head(Graph& graph, const ModelSpec& spec, HeadInput input, Value policy);

}  // namespace hunch

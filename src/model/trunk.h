#pragma once

#include "model/graph.h"
#include "model/spec.h"

namespace hunch {

/// What the heads read.
struct Trunk {
  Value tokens;     ///< [batch, tokens, width], normalised.
  Value condition;  ///< [batch, width]: ratings, clocks and the like.
};

/// Embeds the inputs and runs pre-norm transformer blocks over them.
Trunk build_trunk(Graph& graph, const ModelSpec& spec);

}  // namespace hunch

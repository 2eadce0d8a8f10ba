#pragma once

#include "model/trunks/trunk.h"

namespace hunch {

/// lc0's residual block, on [batch, 64, width]. It has no norm: a trained batch norm folds into the
/// convolutions, and a new block starts as the identity.
Value residual_block(Graph& graph, const ModelSpec& spec, const std::string& name, Value x);

}  // namespace hunch

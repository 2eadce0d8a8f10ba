#pragma once

#include <string>

#include "model/trunks/trunk.h"

namespace hunch {

/// [heads, 64, 64]: a bias for each pair of squares, plus one for the offset between them, which
/// learns faster and starts out as the ways that pieces move.
Value square_bias(Graph& graph, const std::string& name, int heads);

}  // namespace hunch

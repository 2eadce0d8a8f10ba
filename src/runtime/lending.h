// Which results a tape keeps for the backward pass, and where the others lie meanwhile.
#pragma once

#include <optional>
#include <vector>

#include "runtime/program.h"

namespace hunch {

/// By Value: the buffer that it borrows until the forward pass has read it, or nothing if it is
/// kept. The latest to be freed is lent first, as it is the likeliest to be in the cache.
std::vector<std::optional<size_t>> lend_buffers(const Graph& graph, const Program& program);

}  // namespace hunch

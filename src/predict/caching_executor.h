#pragma once

#include <memory>

#include "graph/executor.h"

namespace hunch {

/// Runs a causal model on one position, as `whole` would. It keeps the keys and values of the games
/// that it saw last, so that the next position of one costs a `step` (build_step_network()) for
/// each new move. The outputs that feed the cache come back empty.
std::unique_ptr<Executor> make_caching_executor(std::unique_ptr<Executor> whole,
                                                std::unique_ptr<Executor> step);

}  // namespace hunch

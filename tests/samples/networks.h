#pragma once

#include "graph/executor.h"
#include "model/model.h"
#include "util/random.h"

namespace hunch {

/// Noise on top of the first weights, many of which are zero and would hide mistakes.
Tensors noisy_weights(const Graph& graph, uint64_t seed);

/// The default spec after changes such as "motifs=true".
ModelSpec spec_with(std::initializer_list<std::string_view> changes, ModelSpec spec = {});

Model noisy_model(const ModelSpec& spec, uint64_t seed = 1);

/// Positions from random games, with and without ratings and clocks.
Batch random_batch(const ModelSpec& spec, int positions, uint64_t seed);

}  // namespace hunch

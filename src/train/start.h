#pragma once

#include "model/model.h"
#include "train/examples/mixer.h"

namespace hunch {

/// The model that a run starts as: fresh weights, or those of `parent` wherever it has them. It
/// keeps the parent's move policy and adds `data` to its memory of games. Of several nets, it
/// takes the one for the mean rating in `data`.
Model starting_model(const RunConfig& config, const Graph& graph,
                     const std::optional<Model>& parent, std::span<const Source> data);

/// For each of the graph's parameters, whether `train.freeze` names it.
std::vector<bool> frozen_parameters(const TrainConfig& config, const Graph& graph);

}  // namespace hunch

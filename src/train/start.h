#pragma once

#include "model/encoder.h"
#include "model/model.h"
#include "train/examples/mixer.h"

namespace hunch {

/// The weights that each part of the network has before it has learnt anything.
Tensors first_weights(const RunConfig& config, const Encoder& encoder, const Graph& graph);

/// The model that a run starts as: fresh weights, or those of `parent` wherever it has them. It
/// keeps the parent's move policy and adds `data` to its memory of games. Of several nets, it
/// takes the one for the mean rating in `data`.
Model starting_model(const RunConfig& config, const Encoder& encoder, const Graph& graph,
                     const std::optional<Model>& parent, std::span<const Source> data);

/// For each of the graph's parameters, whether `train.freeze` names it.
std::vector<bool> frozen_parameters(const TrainConfig& config, const Graph& graph);

}  // namespace hunch

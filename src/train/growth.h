// A small network learns soonest and a large one ends best, so a run can gain blocks as it goes.
#pragma once

#include <vector>

#include "train/config.h"

namespace hunch {

/// A part of a run in which the network stays the same.
struct GrowthStage {
  ModelSpec spec;
  double begin;  ///< In positions learnt from.
  double end;    ///< Infinite for the last stage, which has the whole network.
};

/// An Error if `train.grow` or `train.grow_at` cannot work.
std::vector<GrowthStage> stages_of(const RunConfig& config);

/// The stage that a run is in once it has learnt from `positions`.
GrowthStage stage_at(const RunConfig& config, double positions);

}  // namespace hunch

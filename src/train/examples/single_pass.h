// Finds the positions that a run may draw if it is to show none twice.
#pragma once

#include <span>
#include <vector>

#include "train/examples/mixer.h"

namespace hunch {

/// For each source, the positions that are `wanted` and that no earlier record holds too. A
/// position is a ply of a game, and copies of a game are known by game_identity(). With
/// `whole_games`, a game of played moves is taken whole or not at all. It needs eight bytes a game
/// while it runs.
std::vector<PositionSubset> distinct_positions(std::span<const Source> sources,
                                               const Sampler::Wanted& wanted, bool whole_games);

}  // namespace hunch

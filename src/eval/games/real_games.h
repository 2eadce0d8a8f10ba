// The people's games that a model's are set beside.
#pragma once

#include <string>
#include <vector>

#include "data/selection/inputs.h"

namespace hunch {

struct RealGamesChoice {
  std::vector<fs::path> inputs;
  FilterSettings filter;
  std::string part = "all";
  /// A group for each, of the games whose players' mean rating is within 100 of it. Without any,
  /// the groups are the rating bands.
  std::vector<int> ratings = {};
  std::optional<TimeControl> time_control = {};
  int games = 500;  ///< The most in a group.
  int seed = 0;
  int threads = 0;
};

struct GameGroup {
  std::string name;
  std::vector<GameRecord> games = {};
};

/// Finished games between two rated players, from the usual position, with a move by each. Which
/// are drawn depends on the seed and the games alone. It is an Error if there are none.
std::vector<GameGroup> draw_real_games(const RealGamesChoice& choice);

}  // namespace hunch

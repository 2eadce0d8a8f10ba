#pragma once

#include <cstdint>
#include <limits>
#include <map>

#include "data/pgn_import.h"
#include "util/json.h"

namespace hunch {

/// What a collection of games is made of.
struct GameSummary {
  static constexpr int kBandWidth = 400;

  uint64_t games = 0;
  uint64_t plies = 0;
  uint64_t with_clocks = 0;
  Counts speeds;
  Counts results;
  Counts terminations;
  /// Games by the lower end of the band that the players' mean rating falls in.
  std::map<int, uint64_t> ratings;
  int64_t first_time = std::numeric_limits<int64_t>::max();
  int64_t last_time = std::numeric_limits<int64_t>::min();

  void add(const GameInfo& game);

  /// A consumer that adds every game to this summary.
  GameConsumer consumer();

  /// Everything but `games` and `plies`, which commands name differently.
  Json details() const;
};

}  // namespace hunch

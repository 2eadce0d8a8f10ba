#pragma once

#include <cstdint>
#include <limits>

#include "data/formats/import.h"
#include "data/records/bands.h"
#include "util/json.h"

namespace hunch {

/// What a collection of games is made of.
struct GameSummary {
  uint64_t games = 0;
  uint64_t plies = 0;
  uint64_t with_clocks = 0;
  uint64_t labels = 0;
  std::map<int, uint64_t> depths;  ///< Labels by depth, where that is known.
  Counts kinds;
  Counts speeds;
  Counts results;
  Counts terminations;
  /// Games by the band of the players' mean rating.
  std::array<uint64_t, kBandNames.size()> ratings{};
  int64_t first_time = std::numeric_limits<int64_t>::max();
  int64_t last_time = std::numeric_limits<int64_t>::min();

  void add(const GameRecord& record);

  /// A consumer that adds every game to this summary.
  GameConsumer consumer();

  /// Everything but `games` and `plies`, which commands name differently.
  Json details() const;
};

}  // namespace hunch

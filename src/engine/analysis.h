// Scoring the moves of one position, with as few searches as that takes.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "engine/uci_client.h"

namespace hunch {

/// Which moves get a score. By default only the best does.
struct Breadth {
  bool all_moves = false;
  /// If above 0, this many are searched to the limit, and each of the others gets a glance.
  int top = 0;
};

/// Whether the engine first forgets its earlier searches, or builds on them.
enum class Memory : uint8_t { Cold, Warm };

struct Analysis {
  /// The engine's own choice comes first.
  std::vector<std::pair<Move, Score>> scores;
  int depth = 0;  ///< That every score reached.
  /// The other moves, at depth 1, where only the best few were searched.
  std::vector<std::pair<Move, Score>> glances = {};
};

/// `limit` is what follows "go". The position must have a legal move.
Analysis analyse_position(UciClient& client, const Position& position, Breadth breadth,
                          const std::string& limit, Memory memory);

}  // namespace hunch

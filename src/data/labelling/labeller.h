#pragma once

#include "data/selection/test_set.h"
#include "engine/engine_pool.h"

namespace hunch {

struct LabelSettings {
  bool all_moves = false;
  int top = 0;
  bool solve_endings = false;
  std::string shard = "1/1";

  void fields(auto&& field) {
    field("all_moves", all_moves, "Score every legal move, not only the best");
    field("top", top, "Score every legal move, but only this many beyond depth 1", Range{0, 256});
    field("solve_endings", solve_endings,
          "Give positions with three men their exact distances to mate, without the engine");
    field("shard", shard, "I/N labels the I-th of N parts, which have no position in common");
  }
};

struct LabelReport {
  uint64_t labels = 0;
  uint64_t resumed = 0;  ///< Of those, made by an earlier process.
  uint64_t games = 0;
  std::string engine;
  Counts skipped;
};

/// Writes a dataset in which each distinct position of the choice is labelled once, and keeps the
/// game that led to it. After a kill, the same call goes on where it was.
LabelReport label_positions(const PositionChoice& choice, const LabelSettings& settings,
                            const EngineSettings& engine, const fs::path& folder, bool overwrite);

}  // namespace hunch

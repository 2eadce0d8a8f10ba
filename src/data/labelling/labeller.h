#pragma once

#include "data/labelling/game_labeller.h"
#include "data/selection/test_set.h"

namespace hunch {

struct LabelJob {
  PositionChoice positions;
  int games = 0;  ///< Draws this many of the choice's games; 0 takes all.
  LabelSettings labels;
  EngineSettings engine{.engine = {}, .nodes = kLabellersLimit, .cache = {}};
  std::string shard = "1/1";  ///< "I/N" is the I-th of N parts.
  fs::path folder;
  bool overwrite = false;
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
LabelReport label_positions(const LabelJob& job);

}  // namespace hunch

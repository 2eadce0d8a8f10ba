#pragma once

#include <span>
#include <vector>

#include "data/formats/import.h"
#include "data/selection/filter.h"
#include "data/selection/split.h"

namespace hunch {

/// The paths that a user gave, sorted by kind.
struct Inputs {
  std::vector<fs::path> datasets;
  std::vector<fs::path> files;

  /// A folder that is no dataset stands for the PGN files in it or, without any, for its other
  /// files of records. A missing path is an Error.
  static Inputs resolve(std::span<const fs::path> paths);

  /// The files that all of it came from, without their folders.
  Json source_names() const;

  /// Of what the files and datasets hold, wherever they are.
  uint64_t content_hash() const;
};

/// Passes on the games that `filter` keeps, and counts the others in `rejected`.
GameConsumer filtered(const Filter& filter, Counts& rejected, GameConsumer consumer);

/// Feeds the games that pass `filter` to `consumer`: of datasets, those in `part` of their split.
/// The games turned away are counted in the report.
ImportReport scan_games(const Inputs& inputs, const Filter& filter, Part part, int threads,
                        const GameConsumer& consumer);

}  // namespace hunch

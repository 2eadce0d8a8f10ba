#pragma once

#include <cstdint>
#include <span>

#include "data/formats/import.h"
#include "data/selection/filter.h"
#include "data/selection/split.h"
#include "data/store/dataset_writer.h"

namespace hunch {

struct BuildOptions {
  FilterSettings filter;
  Split split;
  int threads = 1;
  /// Replace a finished dataset. It stays whole until the new one is.
  bool overwrite = false;
  size_t shard_bytes = DatasetWriter::kShardBytes;
  uint64_t most_games = UINT64_MAX;
};

struct BuildReport {
  uint64_t games = 0;
  uint64_t positions = 0;
  uint64_t labels = 0;
  uint64_t bytes = 0;
  ImportReport import;
};

/// Builds a dataset from files of games, puzzles or labels. The result depends on the input alone,
/// not on the threads. A build that keeps no game is an Error.
BuildReport build_dataset(std::span<const fs::path> files, const fs::path& folder,
                          const BuildOptions& options);

/// If the stream fails midway, the dataset has what came before, unless it would replace another.
BuildReport build_from_stream(InputStream stream, const fs::path& folder,
                              const BuildOptions& options);

}  // namespace hunch

// Where a dataset's games came from. Each shard of games may have a shard of origins beside it,
// which only tables of positions read. See docs/formats.md.
#pragma once

#include <optional>

#include "data/records/game_record.h"
#include "data/store/dataset.h"

namespace hunch {

/// Adds the origin's file to `files`, unless it is the last there.
std::string encode_origin(const GameOrigin& origin, std::vector<std::string>& files);

class Origins {
 public:
  /// It keeps a reference to `dataset`, which is in `folder`.
  Origins(const Dataset& dataset, const fs::path& folder);

  /// In a dataset that has none, a game's origin is its place in the dataset.
  GameOrigin of(const Shard& shard, size_t game) const;

 private:
  const Dataset& dataset_;
  std::string name_;
  std::vector<Shard> shards_;
  std::vector<uint64_t> games_before_ = {0};
};

}  // namespace hunch

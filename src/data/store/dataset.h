#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "data/selection/split.h"
#include "data/store/shard.h"
#include "util/json.h"

namespace hunch {

inline constexpr std::string_view kManifestName = "manifest.json";

/// Holds the labels made so far, until `hunch data label` has finished.
inline constexpr std::string_view kJournalName = "labels.journal";

/// An empty file that is there while shards are written. It tells the remains of a build that was
/// killed from a dataset that has lost its manifest.
inline constexpr std::string_view kUnfinishedName = "build.unfinished";

/// What the manifest says of where the games came from (see origins.h).
struct OriginList {
  std::vector<std::string> files;
  std::vector<ShardEntry> shards;  ///< One for each shard of games, or none.
};

/// A folder of memory-mapped shards. Opening reads the manifest only.
class Dataset {
 public:
  explicit Dataset(const fs::path& folder);

  std::span<const Shard> shards() const { return shards_; }
  const Split& split() const { return split_; }
  /// How it was built: sources, filter and skipped games.
  const Json& origin() const { return origin_; }

  const OriginList& origin_list() const { return origin_list_; }

  uint64_t total(uint64_t ShardEntry::* field) const;
  /// Changes whenever a game does.
  uint64_t fingerprint() const;

 private:
  std::vector<Shard> shards_;
  Split split_;
  Json origin_;
  OriginList origin_list_;
};

/// The last step of a build: a folder is a dataset once it has a manifest. Given the split of a
/// version 1 dataset, it writes that version, so that a labelled copy holds out the same games.
void write_manifest(const fs::path& folder, std::span<const ShardEntry> shards, const Split& split,
                    const Json& origin, const OriginList& origin_list);

/// Whether `path` is a dataset or an unfinished build of one.
bool looks_like_dataset(const fs::path& path);

}  // namespace hunch

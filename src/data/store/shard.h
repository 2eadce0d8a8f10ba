// One file of a dataset: game records back to back, then an index. See docs/formats.md.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "util/io/file.h"

namespace hunch {

/// What the manifest says about a shard.
struct ShardEntry {
  std::string file;
  uint64_t games = 0;
  uint64_t positions = 0;
  uint64_t bytes = 0;
  std::string checksum;
};

inline constexpr std::string_view kGamesExtension = ".shard";
inline constexpr std::string_view kOriginsExtension = ".origins";

class ShardWriter {
 public:
  void add(std::string_view record, int positions);
  size_t bytes() const { return records_.size(); }

  /// Writes the games added so far as shard `number` of `folder`, and starts afresh.
  ShardEntry flush(const fs::path& folder, size_t number,
                   std::string_view extension = kGamesExtension);

 private:
  std::string records_;
  std::vector<uint32_t> ends_;
  std::vector<uint16_t> positions_;
};

class Shard {
 public:
  Shard(const fs::path& folder, ShardEntry entry);

  const ShardEntry& entry() const { return entry_; }
  size_t games() const { return entry_.games; }
  std::string_view record(size_t game) const;
  int positions(size_t game) const;

  /// Reads the whole file and compares its checksum.
  void verify() const;
  void release_pages() const { file_.release_pages(); }

 private:
  [[noreturn]] void fail_damaged(std::string_view cause) const;

  fs::path path_;
  ShardEntry entry_;
  MappedFile file_;
  size_t index_ = 0;  ///< Where the records end.
};

/// Whether ShardWriter could have left a file of this name.
bool is_shard_name(std::string_view name);

}  // namespace hunch

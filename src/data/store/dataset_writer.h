#pragma once

#include <future>
#include <set>

#include "data/store/origins.h"

namespace hunch {

/// Writes a dataset into a folder that it holds locked. Until finish(), the folder is no dataset,
/// or still the old one.
class DatasetWriter {
 public:
  struct Consent {
    bool overwrite =
        false;  ///< Of a dataset, of one without its manifest, or of unfinished labels.
    bool resumes_labels = false;
  };

  /// Refuses a folder that holds anything but the remains of a build, or what there is consent for.
  DatasetWriter(fs::path folder, Consent consent, size_t shard_bytes = kShardBytes);
  DatasetWriter(const DatasetWriter&) = delete;
  /// Removes what was written, unless finish() has been called.
  ~DatasetWriter();

  /// `record` is from encode_game().
  void add(std::string_view record);
  /// Either all records have an origin, or none.
  void add(std::string_view record, const GameOrigin& origin);
  void finish(const Split& split, const Json& origin);

  uint64_t records() const { return records_; }
  uint64_t positions() const { return positions_; }
  uint64_t bytes() const { return bytes_; }

  static constexpr size_t kShardBytes = 64 << 20;

 private:
  void flush();
  void wait_for_disk();

  fs::path folder_;
  size_t shard_bytes_;
  bool existed_;
  bool drops_journal_ = false;
  File lock_;
  std::set<std::string> kept_;  ///< The files that are to stay.
  ShardWriter writer_;
  ShardWriter full_;  ///< Goes to disk while the other is filled.
  ShardWriter origins_;
  ShardWriter full_origins_;
  std::future<ShardEntry> writing_;
  std::vector<ShardEntry> shards_;
  OriginList origin_list_;
  uint64_t records_ = 0;
  uint64_t positions_ = 0;
  uint64_t bytes_ = 0;
};

}  // namespace hunch

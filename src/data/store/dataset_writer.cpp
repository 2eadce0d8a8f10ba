#include "data/store/dataset_writer.h"

#include "data/store/game_codec.h"

namespace hunch {
namespace {

File create_and_lock(const fs::path& folder) {
  create_folder(folder);
  return lock_folder(folder);
}

void check_destination(const fs::path& folder, const std::set<std::string>& names,
                       const DatasetWriter::Consent& consent) {
  const auto has = [&](std::string_view name) { return names.contains(std::string(name)); };
  const bool has_shards = std::ranges::any_of(names, is_shard_name);
  if (has(kManifestName) && has_shards) {
    if (consent.overwrite) return;
    fail("{} already holds a dataset; add --overwrite to replace it", folder.string());
  }
  for (const std::string& name : names) {
    if (!is_shard_name(name) && name != kJournalName && name != kUnfinishedName &&
        name != fmt::format("{}{}", kManifestName, kPartialSuffix)) {
      fail("{} holds other files, such as {}; choose a new or empty folder", folder.string(), name);
    }
  }
  if (consent.overwrite || (has(kJournalName) && consent.resumes_labels)) return;
  if (has(kJournalName)) {
    fail("{} holds unfinished labels; choose another folder, or add --overwrite to drop them",
         folder.string());
  }
  if (has_shards && !has(kUnfinishedName)) {
    fail(
        "{} holds the shards of a dataset without its {}; choose another folder, or add "
        "--overwrite to replace them",
        folder.string(), kManifestName);
  }
}

}  // namespace

DatasetWriter::DatasetWriter(fs::path folder, Consent consent, size_t shard_bytes)
    : folder_(std::move(folder)),
      shard_bytes_(shard_bytes),
      existed_(fs::exists(folder_)),
      lock_(create_and_lock(folder_)) {
  for (const auto& entry : fs::directory_iterator(folder_)) {
    kept_.insert(entry.path().filename().string());
  }
  check_destination(folder_, kept_, consent);
  drops_journal_ = !consent.resumes_labels;
  const File mark(folder_ / kUnfinishedName, File::Mode::Replace);
}

DatasetWriter::~DatasetWriter() {
  if (writing_.valid()) writing_.wait();
  std::error_code ignored;
  for (fs::directory_iterator entry(folder_, ignored), end; entry != end;
       entry.increment(ignored)) {
    const std::string name = entry->path().filename().string();
    if (is_shard_name(name) && !kept_.contains(name)) fs::remove(entry->path(), ignored);
  }
  if (!kept_.contains(std::string(kUnfinishedName))) fs::remove(folder_ / kUnfinishedName, ignored);
  // This fails unless the folder is empty.
  if (!existed_) fs::remove(folder_, ignored);
}

void DatasetWriter::add(std::string_view record) {
  const int positions = count_positions(record, false);
  writer_.add(record, positions);
  ++records_;
  positions_ += positions;
  // The first shards are small, so that little is left to wait for at the end of a small dataset.
  constexpr size_t kFirstShardBytes = 4 << 20;
  if (writer_.bytes() >= std::min<uint64_t>(shard_bytes_, std::max(kFirstShardBytes, bytes_ / 8)))
    flush();
}

void DatasetWriter::add(std::string_view record, const GameOrigin& origin) {
  origins_.add(encode_origin(origin, origin_list_.files), 0);
  add(record);
}

void DatasetWriter::flush() {
  wait_for_disk();
  std::swap(writer_, full_);
  std::swap(origins_, full_origins_);
  writing_ = std::async(std::launch::async, [this, number = shards_.size()] {
    if (full_origins_.bytes() > 0)
      origin_list_.shards.push_back(full_origins_.flush(folder_, number, kOriginsExtension));
    return full_.flush(folder_, number);
  });
}

void DatasetWriter::wait_for_disk() {
  if (!writing_.valid()) return;
  shards_.push_back(writing_.get());
  bytes_ += shards_.back().bytes;
}

void DatasetWriter::finish(const Split& split, const Json& origin) {
  if (writer_.bytes() > 0) flush();
  wait_for_disk();
  write_manifest(folder_, shards_, split, origin, origin_list_);
  if (drops_journal_) fs::remove(folder_ / kJournalName);
  kept_.clear();
  for (const ShardEntry& shard : shards_) kept_.insert(shard.file);
  for (const ShardEntry& shard : origin_list_.shards) kept_.insert(shard.file);
}

}  // namespace hunch

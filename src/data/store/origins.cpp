#include "data/store/origins.h"

#include "data/store/record_bytes.h"

namespace hunch {
namespace {

constexpr std::string_view kUsualSite = "https://lichess.org/";

}  // namespace

std::string encode_origin(const GameOrigin& origin, std::vector<std::string>& files) {
  if (files.empty() || files.back() != origin.file) files.push_back(origin.file);
  const bool usual = origin.id.starts_with(kUsualSite);
  std::string bytes;
  put_number(bytes, 2 * (files.size() - 1) + (usual ? 1 : 0));
  put_number(bytes, origin.number);
  return bytes.append(origin.id, usual ? kUsualSite.size() : 0);
}

Origins::Origins(const Dataset& dataset, const fs::path& folder)
    : dataset_(dataset), name_(fs::canonical(folder).filename().string()) {
  for (const Shard& shard : dataset.shards())
    games_before_.push_back(games_before_.back() + shard.games());
  for (const ShardEntry& entry : dataset.origin_list().shards) {
    shards_.emplace_back(folder, entry).verify();
    shards_.back().release_pages();
  }
}

GameOrigin Origins::of(const Shard& shard, size_t game) const {
  const size_t number = &shard - dataset_.shards().data();
  if (shards_.empty()) return {name_, games_before_[number] + game + 1, ""};
  const std::vector<std::string>& files = dataset_.origin_list().files;
  RecordReader::require(number < shards_.size() && game < shards_[number].games());
  RecordReader reader(shards_[number].record(game));
  const uint64_t code = reader.number();
  RecordReader::require(code / 2 < files.size());
  GameOrigin origin = {files[code / 2], reader.number(),
                       std::string(code % 2 == 1 ? kUsualSite : "")};
  origin.id += reader.rest();
  return origin;
}

}  // namespace hunch

#include "data/store/dataset.h"

#include <algorithm>

#include "util/error.h"
#include "util/hash.h"

namespace hunch {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShardEntry, file, games, positions, bytes, checksum)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OriginList, files, shards)

namespace {

constexpr std::string_view kFormat = "hunch-dataset";
/// Version 1 differs only in that it is split by GameHash::Bytes.
constexpr int kFormatVersion = 2;

std::string checksum_of(const Json& manifest) { return to_hex(hash_bytes(to_text(manifest))); }

}  // namespace

Dataset::Dataset(const fs::path& folder) {
  const fs::path path = folder / kManifestName;
  if (!fs::exists(folder)) fail("{} does not exist", folder.string());
  if (!looks_like_dataset(folder)) {
    fail("{} is not a dataset; make one with `hunch data build`", folder.string());
  }
  if (!fs::exists(path)) {
    if (fs::exists(folder / kUnfinishedName) || fs::exists(folder / kJournalName))
      fail("the build of {} did not finish; run it again", folder.string());
    fail("{} has shards but no {}; put that back, or build it again", folder.string(),
         kManifestName);
  }

  const std::string text = read_file(path);
  std::vector<ShardEntry> entries;
  try {
    Json manifest = parse_json(text);
    if (manifest.at("format").get<std::string>() != kFormat) fail("it is of another kind");
    const int version = manifest.at("format_version");
    if (version > kFormatVersion) {
      fail("it has format version {}, and this Hunch reads up to {}: update Hunch", version,
           kFormatVersion);
    }
    if (const Json stored = manifest.value("checksum", Json()); manifest.erase("checksum") > 0) {
      if (stored != checksum_of(manifest))
        fail("it is damaged, or was edited without taking out its own checksum");
    }
    read_settings(manifest.at("holdout"), split_);
    if (version == 1) split_.hash = GameHash::Bytes;
    origin_ = manifest.at("origin");
    if (!origin_.is_object()) fail("its origin is damaged");
    entries = manifest.at("shards").get<std::vector<ShardEntry>>();
    if (manifest.contains("game_origins")) manifest["game_origins"].get_to(origin_list_);
  } catch (const Json::exception&) {
    fail("cannot read the manifest {}: a key is missing or of the wrong type", path.string());
  } catch (const Error& error) {
    fail("cannot read the manifest {}: {}", path.string(), error.what());
  }
  for (ShardEntry& entry : entries) shards_.emplace_back(folder, std::move(entry));
}

uint64_t Dataset::total(uint64_t ShardEntry::* field) const {
  uint64_t sum = 0;
  for (const Shard& shard : shards_) sum += shard.entry().*field;
  return sum;
}

uint64_t Dataset::fingerprint() const {
  uint64_t hash = 0;
  for (const Shard& shard : shards_) hash = hash_bytes(shard.entry().checksum, hash);
  return hash;
}

void write_manifest(const fs::path& folder, std::span<const ShardEntry> shards, const Split& split,
                    const Json& origin, const OriginList& origin_list) {
  Json manifest = {{"format", kFormat},
                   {"format_version", split.hash == GameHash::Bytes ? 1 : kFormatVersion},
                   {"holdout", write_settings(split)},
                   {"origin", origin},
                   {"shards", shards}};
  if (!origin_list.shards.empty()) manifest["game_origins"] = origin_list;
  manifest["checksum"] = checksum_of(manifest);
  write_file_atomically(folder / kManifestName, to_text(manifest, 2) + '\n');
}

bool looks_like_dataset(const fs::path& path) {
  if (!fs::is_directory(path)) return false;
  return std::ranges::any_of(fs::directory_iterator(path), [](const fs::directory_entry& entry) {
    const std::string name = entry.path().filename().string();
    return name == kManifestName || name == kJournalName || name == kUnfinishedName ||
           is_shard_name(name);
  });
}

}  // namespace hunch

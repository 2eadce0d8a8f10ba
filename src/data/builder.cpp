#include "data/builder.h"

#include <parallel_hashmap/phmap.h>

#include <set>

#include "data/dataset.h"
#include "data/game_codec.h"
#include "data/inputs.h"
#include "util/error.h"

namespace hunch {
namespace {

std::set<std::string> file_names(const fs::path& folder) {
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) {
    names.insert(entry.path().filename().string());
  }
  return names;
}

void remove_shards_except(const fs::path& folder, const std::set<std::string>& kept) {
  for (const std::string& name : file_names(folder)) {
    std::error_code ignored;
    if (is_shard_name(name) && !kept.contains(name)) fs::remove(folder / name, ignored);
  }
}

void check_destination(const fs::path& folder, const std::set<std::string>& names, bool overwrite) {
  const std::string manifest(kManifestName);
  if (names.contains(manifest) && std::ranges::any_of(names, is_shard_name)) {
    if (overwrite) return;
    fail("{} already holds a dataset; add --overwrite to replace it", folder.string());
  }
  for (const std::string& name : names) {
    if (!is_shard_name(name) && name != manifest + std::string(kPartialSuffix)) {
      fail("{} holds other files, such as {}; choose a new or empty folder", folder.string(), name);
    }
  }
}

class Builder {
 public:
  Builder(const fs::path& folder, const BuildOptions& options)
      : folder_(folder), options_(options) {}

  BuildReport build(std::span<const fs::path> files, const Filter& filter) {
    const Inputs inputs{.datasets = {}, .pgn_files = {files.begin(), files.end()}};
    report_.import = scan_games(inputs, filter, Part::All, options_.threads,
                                [this](const auto& games) { return encode(games); });
    Counts& skipped = report_.import.skipped;
    skipped.merge(dropped_);
    if (report_.games == 0) fail("no game was kept (skipped: {})", format_counts(skipped));
    if (writer_.bytes() > 0) flush();

    Json sources = Json::array();
    for (const fs::path& file : files) sources.push_back(file.filename().string());
    write_manifest(
        folder_, shards_, options_.split,
        {{"sources", sources}, {"filter", write_settings(options_.filter)}, {"skipped", skipped}});
    std::set<std::string> listed;
    for (const ShardEntry& shard : shards_) listed.insert(shard.file);
    remove_shards_except(folder_, listed);
    return report_;
  }

 private:
  struct Encoded {
    std::string record;
    uint64_t identity;
    int plies;
  };

  Commit encode(const std::vector<GameRecord>& games) {
    std::vector<Encoded> encoded;
    for (const GameRecord& game : games) {
      encoded.push_back({{}, game.identity, game.info.plies});
      encode_game(game, encoded.back().record);
    }
    return [this, all = std::move(encoded)] {
      for (const Encoded& game : all) add(game);
    };
  }

  void add(const Encoded& game) {
    if (game.plies == 0 || !seen_.insert(game.identity).second) {
      ++dropped_[game.plies == 0 ? "no_moves" : "duplicate"];
      return;
    }
    writer_.add(game.record, game.plies);
    ++report_.games;
    report_.positions += game.plies;
    if (writer_.bytes() >= options_.shard_bytes) flush();
  }

  void flush() {
    shards_.push_back(writer_.flush(folder_, shards_.size()));
    report_.bytes += shards_.back().bytes;
  }

  const fs::path& folder_;
  const BuildOptions& options_;
  /// The only memory that grows with the input: 1.2 GB for 100 million games. The set is made of
  /// sixteen tables, so growing never holds two copies of it.
  phmap::parallel_flat_hash_set<uint64_t> seen_;
  ShardWriter writer_;
  std::vector<ShardEntry> shards_;
  Counts dropped_;
  BuildReport report_;
};

}  // namespace

BuildReport build_dataset(std::span<const fs::path> files, const fs::path& folder,
                          const BuildOptions& options) {
  const Filter filter(options.filter);
  options.split.by_time();
  const bool existed = fs::exists(folder);
  create_folder(folder);
  const File lock = lock_folder(folder);
  const std::set<std::string> before = file_names(folder);
  check_destination(folder, before, options.overwrite);
  try {
    return Builder(folder, options).build(files, filter);
  } catch (const std::exception&) {
    remove_shards_except(folder, before);
    std::error_code ignored;
    if (!existed) fs::remove(folder, ignored);
    throw;
  }
}

}  // namespace hunch

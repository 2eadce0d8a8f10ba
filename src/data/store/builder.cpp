#include "data/store/builder.h"

#include <parallel_hashmap/phmap.h>

#include "data/selection/inputs.h"
#include "data/store/game_codec.h"
#include "util/error.h"

namespace hunch {
namespace {

class Builder {
 public:
  Builder(const fs::path& folder, const BuildOptions& options)
      : options_(options),
        filter_(options.filter),
        replacing_(fs::exists(folder / kManifestName)),
        writer_(checked(folder, options), {options.overwrite}, options.shard_bytes) {}

  BuildReport build(std::span<const fs::path> files) {
    const Inputs inputs{.datasets = {}, .files = {files.begin(), files.end()}};
    return finish(import_files(files, options_.threads, consumer()), inputs.source_names());
  }

  BuildReport build(InputStream stream) {
    stream.enough = [this] { return full_.load(); };
    ImportReport import;
    try {
      import = import_stream(stream, options_.threads, consumer());
    } catch (const Error&) {
      if (stream.failure().empty() || writer_.records() > 0) throw;
    }
    const std::string failure = full_ ? "" : stream.failure();
    if (!failure.empty() && (replacing_ || writer_.records() == 0))
      fail("{}{}", failure, replacing_ ? ". The dataset that was there is left as it was" : "");
    return finish(std::move(import), Json::array({stream.name}));
  }

 private:
  static fs::path checked(const fs::path& folder, const BuildOptions& options) {
    options.split.by_time();
    if (fs::exists(folder / kJournalName))
      fail("{} holds unfinished labelling; choose another folder", folder.string());
    return folder;
  }

  GameConsumer consumer() {
    return filtered(filter_, dropped_, [this](auto& games) { return encode(games); });
  }

  BuildReport finish(ImportReport import, const Json& sources) {
    add_counts(import.skipped, dropped_);
    if (writer_.records() == 0)
      fail("no game was kept (skipped: {})", format_counts(import.skipped));
    writer_.finish(options_.split, {{"sources", sources},
                                    {"filter", write_settings(options_.filter)},
                                    {"skipped", import.skipped}});
    return {writer_.records(), writer_.positions(), labels_, writer_.bytes(), std::move(import)};
  }

  struct Encoded {
    std::string record;
    uint64_t duplicate_key;
    int labels;
    bool empty;
    GameOrigin origin;
  };

  Commit encode(std::vector<GameRecord>& games) {
    std::vector<Encoded> encoded;
    encoded.reserve(games.size());
    for (GameRecord& game : games) {
      encoded.push_back({{},
                         game.duplicate_key,
                         game.info.labels,
                         game.info.positions(false) == 0,
                         std::move(game.origin)});
      encoded.back().record.reserve(64 + 4 * game.moves.size());
      encode_game(game, encoded.back().record);
    }
    return [this, all = std::move(encoded)] {
      for (const Encoded& game : all) add(game);
    };
  }

  void add(const Encoded& game) {
    if (full_) return;
    if (game.empty || !seen_.insert(game.duplicate_key).second) {
      ++dropped_[game.empty ? "no_moves" : "duplicate"];
      return;
    }
    writer_.add(game.record, game.origin);
    labels_ += game.labels;
    if (writer_.records() >= options_.most_games) full_ = true;
  }

  const BuildOptions& options_;
  Filter filter_;
  bool replacing_;
  DatasetWriter writer_;
  std::atomic<bool> full_ = false;
  /// The only memory that grows with the input: 1.2 GB for 100 million games. The set is made of
  /// sixteen tables, so growing never holds two copies of it.
  phmap::parallel_flat_hash_set<uint64_t> seen_;
  Counts dropped_;
  uint64_t labels_ = 0;
};

}  // namespace

BuildReport build_dataset(std::span<const fs::path> files, const fs::path& folder,
                          const BuildOptions& options) {
  return Builder(folder, options).build(files);
}

BuildReport build_from_stream(InputStream stream, const fs::path& folder,
                              const BuildOptions& options) {
  return Builder(folder, options).build(std::move(stream));
}

}  // namespace hunch

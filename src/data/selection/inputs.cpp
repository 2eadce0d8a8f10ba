#include "data/selection/inputs.h"

#include <algorithm>

#include "data/formats/format.h"
#include "data/selection/selection.h"
#include "util/error.h"
#include "util/hash.h"

namespace hunch {
namespace {

bool is_pgn_name(const fs::path& path) {
  return to_lower(path.filename().string()).find(".pgn") != std::string::npos;
}

bool holds_parquet(const fs::path& folder) {
  return std::ranges::any_of(fs::directory_iterator(folder), [](const fs::directory_entry& entry) {
    return entry.path().extension() == ".parquet";
  });
}

}  // namespace

Inputs Inputs::resolve(std::span<const fs::path> paths) {
  Inputs inputs;
  for (const fs::path& path : paths) {
    if (path != "-" && !fs::exists(path)) fail("{} does not exist", path.string());
    if (looks_like_dataset(path)) {
      inputs.datasets.push_back(path);
    } else if (fs::is_directory(path)) {
      std::vector<fs::path> found;
      for (const auto& entry : fs::directory_iterator(path)) {
        if (!entry.is_directory() && has_records_name(entry.path())) found.push_back(entry.path());
      }
      if (found.empty()) {
        fail("{} is not a dataset and holds no PGN files{}", path.string(),
             holds_parquet(path) ? ". For its Parquet files, run `python -m hunch.parquet FOLDER | "
                                   "hunch data build - -o DATASET`"
                                 : "");
      }
      // Beside games, other files are more likely to be notes about them than positions.
      if (std::ranges::any_of(found, is_pgn_name)) std::erase_if(found, std::not_fn(is_pgn_name));
      std::ranges::sort(found);
      inputs.files.insert(inputs.files.end(), found.begin(), found.end());
    } else {
      inputs.files.push_back(path);
    }
  }
  return inputs;
}

Json Inputs::source_names() const {
  Json names = Json::array();
  for (const fs::path& folder : datasets) {
    for (const Json& name : Dataset(folder).origin().value("sources", Json::array()))
      names.push_back(name);
  }
  for (const fs::path& file : files) names.push_back(file.filename().string());
  return names;
}

uint64_t Inputs::content_hash() const {
  uint64_t hash = 0;
  for (const fs::path& file : files) hash = hash_bytes(MappedFile(file).bytes(), hash);
  for (const fs::path& folder : datasets) {
    const Dataset dataset(folder);
    hash = hash_bytes(to_text(write_settings(dataset.split())), hash ^ dataset.fingerprint());
    if (dataset.split().hash == GameHash::Identity) hash = hash_bytes("identity", hash);
  }
  return hash;
}

GameConsumer filtered(const Filter& filter, Counts& rejected, GameConsumer consumer) {
  return [&filter, &rejected, consume = std::move(consumer)](std::vector<GameRecord>& games) {
    Counts here;
    std::erase_if(games, [&](const GameRecord& game) {
      const auto reason = filter.rejection(game.info);
      if (reason) ++here[std::string(*reason)];
      return reason.has_value();
    });
    return [&rejected, here, commit = consume(games)] {
      add_counts(rejected, here);
      commit();
    };
  };
}

ImportReport scan_games(const Inputs& inputs, const Filter& filter, Part part, int threads,
                        const GameConsumer& consumer) {
  if (part != Part::All && !inputs.files.empty()) {
    fail("only a dataset has a training and a validation part, and {} is none",
         inputs.files.front().string());
  }
  Counts rejected;
  for (const fs::path& folder : inputs.datasets) {
    const Dataset dataset(folder);
    Selection selection;
    selection.add(dataset, filter, dataset.split(), part);
    const Origins origins(dataset, folder);
    selection.scan(threads, consumer, &origins);
    add_counts(rejected, selection.rejected());
  }
  const GameConsumer with_labels = [&](std::vector<GameRecord>& games) {
    for (GameRecord& game : games) game.expand_evals();
    return consumer(games);
  };
  ImportReport report =
      import_files(inputs.files, threads, filtered(filter, rejected, with_labels));
  add_counts(report.skipped, rejected);
  return report;
}

}  // namespace hunch

#include "data/inputs.h"

#include <algorithm>

#include "data/selection.h"
#include "util/error.h"

namespace hunch {
namespace {

bool is_pgn_name(const fs::path& path) {
  fs::path name = to_lower(path.filename().string());
  if (name.string().starts_with('.')) return false;
  if (name.extension() == ".zst" || name.extension() == ".gz" || name.extension() == ".bz2") {
    name = name.stem();
  }
  return name.extension() == ".pgn";
}

void add_counts(Counts& total, const Counts& more) {
  for (const auto& [reason, count] : more) total[reason] += count;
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
        if (!entry.is_directory() && is_pgn_name(entry.path())) found.push_back(entry.path());
      }
      if (found.empty()) fail("{} is not a dataset and holds no PGN files", path.string());
      std::ranges::sort(found);
      inputs.pgn_files.insert(inputs.pgn_files.end(), found.begin(), found.end());
    } else {
      inputs.pgn_files.push_back(path);
    }
  }
  return inputs;
}

ImportReport scan_games(const Inputs& inputs, const Filter& filter, Part part, int threads,
                        const GameConsumer& consumer) {
  if (part != Part::All && !inputs.pgn_files.empty()) {
    fail("only a dataset has a training and a validation part, and {} is none",
         inputs.pgn_files.front().string());
  }
  Counts rejected;
  for (const fs::path& folder : inputs.datasets) {
    const Dataset dataset(folder);
    Selection selection;
    selection.add(dataset, filter, dataset.split(), part);
    selection.scan(threads, consumer);
    add_counts(rejected, selection.rejected());
  }
  ImportReport report = import_pgn(inputs.pgn_files, threads, [&](std::vector<GameRecord>& games) {
    Counts here;
    std::erase_if(games, [&](const GameRecord& game) {
      const auto reason = filter.rejection(game.info);
      if (reason) ++here[std::string(*reason)];
      return reason.has_value();
    });
    return [&rejected, here, commit = consumer(games)] {
      add_counts(rejected, here);
      commit();
    };
  });
  add_counts(report.skipped, rejected);
  return report;
}

}  // namespace hunch

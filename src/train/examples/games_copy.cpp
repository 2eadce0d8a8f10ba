#include "train/examples/games_copy.h"

#include "data/store/builder.h"
#include "util/error.h"
#include "util/progress.h"

namespace hunch {
namespace {

constexpr std::string_view kStampName = "sources.txt";

/// Tells whether files are as they were, without reading them. Empty if one is a pipe.
std::string stamp_of(std::span<const fs::path> files) {
  std::string stamp;
  for (const fs::path& file : files) {
    if (!fs::is_regular_file(file)) return "";
    stamp +=
        fmt::format("{} {} {}\n", fs::file_size(file),
                    fs::last_write_time(file).time_since_epoch().count(), file.filename().string());
  }
  return stamp;
}

}  // namespace

GamesCopy::GamesCopy(std::span<const fs::path> files, fs::path place, int threads)
    : place_(std::move(place)), path_(place_) {
  const std::string stamp = stamp_of(files);
  if (exists(place_)) {
    if (!stamp.empty() && read_file(place_ / kStampName) == stamp) return;
  } else if (fs::exists(place_) && !fs::is_empty(place_)) {
    fail("{} was not made by a run, and would be replaced; choose a new or empty folder",
         place_.string());
  }
  path_.concat(kPartialSuffix);
  fs::remove_all(path_);
  const BuildReport report =
      build_dataset(files, path_, {.filter = {}, .split = {}, .threads = threads});
  write_file_atomically(path_ / kStampName, stamp);
  if (!report.import.skipped.empty())
    note("skipped games: " + format_counts(report.import.skipped));
}

GamesCopy::~GamesCopy() {
  std::error_code ignored;
  if (path_ != place_) fs::remove_all(path_, ignored);
}

bool GamesCopy::exists(const fs::path& place) { return fs::exists(place / kStampName); }

void GamesCopy::keep() {
  if (path_ == place_) return;
  // By renaming, so that a kill leaves no half of a dataset in the place.
  const fs::path old = fs::path(place_).concat("-old").concat(kPartialSuffix);
  fs::remove_all(old);
  if (fs::exists(place_)) fs::rename(place_, old);
  fs::rename(path_, place_);
  fs::remove_all(old);
  path_ = place_;
}

}  // namespace hunch

#include "cli/common/output_files.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "data/formats/format.h"
#include "data/store/dataset.h"
#include "model/model.h"

namespace hunch {
namespace {

/// Whether a command that is given the folder of this file reads it, or needs it.
bool is_read_with_its_folder(const fs::path& file) {
  const fs::path folder = file.parent_path();
  const std::string name = file.filename().string();
  if (looks_like_dataset(folder)) return name == kManifestName || is_shard_name(name);
  if (fs::exists(folder / kModelFileName))
    return name == kModelFileName || name == "metrics.jsonl" || name == "checkpoint.safetensors";
  return has_records_name(file);
}

}  // namespace

bool OutputFiles::is_input(const fs::path& path) const {
  if (!fs::exists(path)) return false;
  const fs::path file = fs::canonical(path);
  return std::ranges::any_of(inputs_, [&](const fs::path& given) {
    std::error_code missing;
    const fs::path input = given == "-" ? "/dev/stdin" : given;
    return fs::equivalent(input, file, missing) ||
           (fs::equivalent(input, file.parent_path(), missing) && is_read_with_its_folder(file));
  });
}

AtomicFile& OutputFiles::claim(const fs::path& path) {
  if (path == "-") fail("this cannot go to standard output; give a file's name in place of '-'");
  if (fs::exists(path) && !fs::is_regular_file(path)) fail("{} is not a plain file", path.string());
  if (is_input(path)) fail("{} is an input of this command; write to another file", path.string());
  const fs::path place = fs::weakly_canonical(fs::absolute(path));
  if (std::ranges::count(places_, place) > 0)
    throw CLI::ValidationError("each output needs a place of its own, not both " + path.string());
  if (fs::exists(fs::symlink_status(path)) && !overwrite_)
    fail("{} already exists; add --overwrite to replace it", path.string());
  places_.push_back(place);
  using IfThere = AtomicFile::IfThere;
  return *files_.emplace_back(
      std::make_unique<AtomicFile>(path, overwrite_ ? IfThere::Replace : IfThere::Keep));
}

std::vector<fs::path> joined(std::vector<fs::path> paths, const std::vector<std::string>& more) {
  paths.insert(paths.end(), more.begin(), more.end());
  return paths;
}

}  // namespace hunch

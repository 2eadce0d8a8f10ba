#pragma once

#include <memory>
#include <vector>

#include "util/io/file.h"

namespace hunch {

/// The one way in which a command writes a file that the user has named. Claiming a file before the
/// work finds out at once if it cannot be written, and keeps other commands from it meanwhile.
class OutputFiles {
 public:
  /// `inputs` are what the command reads, as the user named them: files, folders, models or "-".
  explicit OutputFiles(bool overwrite, std::vector<fs::path> inputs = {})
      : overwrite_(overwrite), inputs_(std::move(inputs)) {}

  /// An Error if `path` is an input, is claimed already, or would replace a file unasked.
  AtomicFile& claim(const fs::path& path);
  /// The same, or null for an empty path.
  AtomicFile* claim_if_given(const fs::path& path) { return path.empty() ? nullptr : &claim(path); }

 private:
  bool is_input(const fs::path& path) const;

  bool overwrite_;
  std::vector<fs::path> inputs_;
  std::vector<fs::path> places_;
  std::vector<std::unique_ptr<AtomicFile>> files_;
};

/// `paths` and `more` together.
std::vector<fs::path> joined(std::vector<fs::path> paths, const std::vector<std::string>& more);

}  // namespace hunch

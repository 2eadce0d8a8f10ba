#pragma once

#include <span>

#include "util/io/file.h"

namespace hunch {

/// The dataset that a run builds from files, unless it has built the same files before. A new one
/// is built under another name, and takes the place of the old one only in keep(). So a run that is
/// refused before then loses nothing.
class GamesCopy {
 public:
  /// Refuses a `place` that holds anything but an earlier copy.
  GamesCopy(std::span<const fs::path> files, fs::path place, int threads);
  GamesCopy(const GamesCopy&) = delete;
  ~GamesCopy();

  static bool exists(const fs::path& place);

  const fs::path& path() const { return path_; }
  void keep();

 private:
  fs::path place_;
  fs::path path_;
};

}  // namespace hunch

#pragma once

#include <optional>
#include <string_view>

#include "util/io/file.h"
#include "util/stopwatch.h"

namespace hunch {

/// Entries in a file that only grows, for work that must survive a kill. Each has a checksum, and
/// the file is cut back to the last whole one when it is opened.
class Journal {
 public:
  explicit Journal(const fs::path& path);

  /// The entries that were there at the start, one after another.
  std::optional<std::string_view> replay();

  void append(std::string_view entry);

 private:
  File file_;
  std::optional<MappedFile> stored_;
  std::string_view unread_;
  Stopwatch since_synced_;
};

}  // namespace hunch

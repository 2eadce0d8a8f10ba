#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "util/io/file.h"

namespace hunch {

/// The folder that a setting names, or by default the user's own. Empty for "none", and for a user
/// without a home.
fs::path cache_folder(const std::string& setting);

/// An engine's answers, kept in a file that only grows. Each line has a checksum, so a line torn
/// by a kill or by another process is passed over. Safe to share between threads.
class AnswerCache {
 public:
  /// With an empty path, or one that cannot be written, answers are kept in memory only.
  explicit AnswerCache(const fs::path& path);

  /// The stored answer, or else what `compute` gives, which must be one line.
  std::string get(std::string_view question, const std::function<std::string()>& compute);

 private:
  void give_up_file(const std::exception& error);

  std::mutex mutex_;
  std::unordered_map<uint64_t, std::string> answers_;
  std::optional<File> file_;
};

}  // namespace hunch

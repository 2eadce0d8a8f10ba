#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "data/records/game_record.h"
#include "util/io/file.h"
#include "util/io/stream.h"
#include "util/threads/thread_pool.h"

namespace hunch {

using Counts = std::map<std::string, uint64_t, std::less<>>;

/// As "bot 12, speed 3,400".
std::string format_counts(const Counts& counts);

void add_counts(Counts& total, const Counts& more);

/// What was wrong with the files. Each of these is also noted on stderr as it is found.
struct ImportReport {
  Counts skipped;
  /// "file:line: cause" for the first few games of each reason, and for the first warnings.
  std::vector<std::string> problems;
  /// How many there were about games that were kept.
  uint64_t warnings = 0;
  /// The archives that end too early.
  std::vector<std::string> cut_off;
};

/// Works on some games, in parallel with other calls. What it returns is run in file order.
using GameConsumer = std::function<Commit(std::vector<GameRecord>& games)>;

/// Feeds every readable record of the files ("-" is standard input) to `consumer`. A file in which
/// nothing even resembles one is an Error.
ImportReport import_files(std::span<const fs::path> files, int threads,
                          const GameConsumer& consumer);

/// A file's bytes that come from elsewhere, such as a download.
struct InputStream {
  std::string name;
  std::function<std::unique_ptr<ByteSource>()> open;
  /// How much of it has come, where that is known.
  std::function<std::optional<double>()> share;
  /// Why it ended early; empty if it did not.
  std::function<std::string()> failure;
  /// Reading stops once this returns true. It is called while the consumer's commits may be
  /// running.
  std::function<bool()> enough = {};
};

ImportReport import_stream(const InputStream& stream, int threads, const GameConsumer& consumer);

}  // namespace hunch

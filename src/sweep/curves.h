// Reads the logs of runs, and charts them together.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/chart.h"
#include "util/io/file.h"
#include "util/json.h"

namespace hunch {

struct RunLog {
  std::string name;
  std::vector<Json> lines;  ///< Of metrics.jsonl.

  /// `metric` is a key of the lines, or "validation/" and a key of theirs.
  std::vector<Point> curve(const std::string& x, const std::string& metric) const;
};

/// A line that a live run is still writing is left out.
RunLog read_run_log(const fs::path& folder, std::string name);

/// Each path is a run's folder, or a folder of them such as a sweep's.
std::vector<RunLog> read_run_logs(std::span<const fs::path> paths);

/// Every metric that one of the runs has, the losses first.
std::vector<std::string> logged_metrics(std::span<const RunLog> runs);

/// `x` is "positions", "step" or "seconds".
Chart overlay(std::span<const RunLog> runs, const std::string& x, const std::string& metric);

}  // namespace hunch

#pragma once

#include <span>

#include "sweep/sweep_file.h"

namespace hunch {

struct SweepRun {
  const GridPoint* point;
  int64_t seed;
  fs::path folder;
  Json config;  ///< Every setting, as the run will use it.
  /// Holds its last validation, size and cost, or its "error". Null if it is not finished.
  Json result = {};
  std::string data_hash = {};  ///< A hash of its games as they are now.

  bool succeeded() const { return result.contains("test"); }
  /// An Error if it has none of that name.
  double metric(const std::string& name) const;
};

/// Writes report.html, report.json and plots/ into the request's folder. Returns the JSON.
Json write_sweep_report(const SweepPlan& plan, std::span<const SweepRun> runs,
                        const SweepRequest& request);

}  // namespace hunch

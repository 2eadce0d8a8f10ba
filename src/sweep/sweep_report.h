#pragma once

#include <span>

#include "sweep/sweep_file.h"

namespace hunch {

struct SweepRun {
  const GridPoint* point;
  int64_t seed;
  fs::path folder;
  Json config;  ///< Whole, as it is to be run.
  /// Of its last validation, its size and its cost; or its "error"; or null if it is not finished.
  Json result = {};
  std::string data_hash = {};  ///< Of its games as they are now.

  bool succeeded() const { return result.contains("test"); }
  /// An Error if it has none of that name.
  double metric(const std::string& name) const;
};

/// Writes report.html, report.json and plots/ into the request's folder. Returns the JSON.
Json write_sweep_report(const SweepPlan& plan, std::span<const SweepRun> runs,
                        const SweepRequest& request);

}  // namespace hunch

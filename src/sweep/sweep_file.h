// The file that describes a sweep (docs/scaling.md).
#pragma once

#include <string>
#include <vector>

#include "sweep/sweep.h"

namespace hunch {

struct GridPoint {
  std::string name;                                 ///< Usable as a folder's name.
  std::vector<std::pair<std::string, Json>> place;  ///< Its value on each axis.
  std::string preset;
  /// Every setting that differs from the preset, as "key=value".
  std::vector<std::string> assignments;
};

struct SweepPlan {
  std::string title;
  std::string metric;
  bool laws = false;
  std::vector<int64_t> seeds;
  std::vector<GridPoint> points;
};

/// With the request's data, test set and settings in place of the file's.
SweepPlan read_sweep(const SweepRequest& request);

}  // namespace hunch

#pragma once

#include <string>
#include <vector>

#include "util/io/file.h"
#include "util/json.h"

namespace hunch {

struct SweepRequest {
  fs::path file;
  fs::path folder;
  std::vector<fs::path> data;
  std::vector<fs::path> test;
  std::vector<std::string> assignments;
  std::vector<double> budgets;  ///< In operations.
  std::string device;
  int jobs = 1;
  int threads = 0;
  bool report_only = false;
};

/// Does the runs that are left, writes the report, and returns it.
Json sweep(const SweepRequest& request);

}  // namespace hunch

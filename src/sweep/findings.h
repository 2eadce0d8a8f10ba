// The conclusions that a report draws from its runs.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/table.h"
#include "sweep/scaling.h"
#include "util/io/file.h"
#include "util/json.h"

namespace hunch {

/// One part of a report, as JSON, charts and tables.
struct Findings {
  Json json = Json::object();
  std::vector<std::pair<std::string, Chart>> charts = {};  ///< By a name that suits a file.
  std::vector<std::pair<std::string, Table>> tables = {};  ///< By caption.
};

/// The runs of one point of the grid, one for each seed.
struct Variant {
  std::string name;
  std::vector<std::pair<std::string, Json>> place;  ///< Its value on each axis.
  std::vector<Json> tests;                          ///< Each run's last validation.
};

/// Each variant's means, and how it differs from the first. If an axis is of numbers, charts of
/// `metric` along it, with the best value for each setting of the others.
Findings compare_variants(std::span<const Variant> variants, const std::string& metric);

/// The laws of data, parameters and compute, the joint law, and its advice for `budgets`, or else
/// for the largest run's operations and multiples of them.
Findings scaling_laws(std::span<const ScalingRun> runs, const std::string& metric,
                      std::vector<double> budgets);

/// As {"value", "ci95"}.
Json estimate_json(const Estimate& estimate);

/// Writes each chart into the folder's plots/, and returns the charts and tables as HTML.
std::string publish_findings(std::span<const Findings> parts, const fs::path& folder);

}  // namespace hunch

// What a reproduction's steps have found, and how a figure is picked out of that.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "report/chart.h"
#include "sweep/reproduction/recipe.h"

namespace hunch {

bool is_figure(const Json& cell);

/// Empty if it is no figure.
std::string step_of_figure(std::string_view figure);

struct StepResults {
  std::map<std::string, Json> printed = {};
  std::map<std::string, std::string> skipped = {};  ///< With the reason.

  /// With its 95% interval, if the step gave one. An index below 0 counts from a list's end, and
  /// true and false are 1 and 0.
  std::optional<Estimate> find(const std::string& figure) const;
  std::string why_missing(const std::string& figure) const;
  /// Nothing if it is met.
  std::optional<std::string> why_unmet(const Requirement& requirement) const;
};

enum class ShownAs : uint8_t { Plain, Whole, Percent, Points };

ShownAs unit_named(std::string_view name);

/// As in "33.1% (32.8 to 33.4)".
std::string figure_text(const Estimate& estimate, ShownAs unit);

}  // namespace hunch

#pragma once

#include "sweep/reproduction/figures.h"
#include "sweep/reproduction/step_cost.h"

namespace hunch {

/// Each step's name, command and status.
Json steps_json(const Recipe& recipe, const StepResults& results);

/// Writes report.html, report.json and plots/ into the request's folder, and returns the JSON.
/// `costs` are those of the recipe's steps.
Json write_reproduction_report(const Recipe& recipe, std::span<const StepCost> costs,
                               StepResults results, const ReproductionRequest& request);

}  // namespace hunch

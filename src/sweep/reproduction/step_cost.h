// What a reproduction will take.
#pragma once

#include <span>

#include "sweep/reproduction/recipe.h"

namespace hunch {

struct StepCost {
  double seconds = 0;  ///< On this machine's processor.
  // Of a run, and else 0.
  double parameters = 0;
  double positions = 0;
  double flops = 0;
  bool downloads = false;
};

/// For a run this also checks the settings.
StepCost cost_of(const RecipeStep& step, const Commands& commands, int threads);

Json total_cost(std::span<const StepCost> costs, int threads);
/// Of what total_cost() gives.
std::string cost_in_words(const Json& total);

}  // namespace hunch

#pragma once

#include <vector>

#include "model/part_settings.h"

namespace hunch {

/// The keys of [train] that shape the losses.
struct LossSettings {
  double result_weight = 0.2;
  int result_ramp_plies = 0;
  double time_weight = 0.2;
  double policy_weight = 1;
  double policy_temperature = 0;
  double action_value_weight = 1;
  std::vector<double> side_weights = {};
  /// The keys that belong to one family.
  PartSettings parts = {};

  void fields(auto&& field) {
    field("result_weight", result_weight, "Of the result loss, beside the policy's 1");
    field("result_ramp_plies", result_ramp_plies,
          "The result loss rises from nothing to full over this many plies");
    field("time_weight", time_weight, "Of the think-time loss");
    field("policy_weight", policy_weight, "Of the choice among legal moves");
    field("policy_temperature", policy_temperature,
          "In centipawns: spreads the target over the moves by their scores; 0 takes the best");
    field("action_value_weight", action_value_weight, "Of the moves' values");
    field("side_weights", side_weights, "Of the loss of each of model.side_heads; 1 if not given");
    parts.list(loss_part_settings(), field);
  }
};

}  // namespace hunch

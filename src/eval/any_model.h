#pragma once

#include <memory>

#include "play/policy.h"

namespace hunch {

/// open_predictor(), or for "exec:COMMAND" an outside program (predict/outside_predictor.h).
std::unique_ptr<Predictor> open_any_predictor(const ModelChoice& choice);

/// What a model is told in place of the truth.
struct Pretence {
  std::optional<int> elo;  ///< Both players'.
  bool hides_clocks = false;
  bool hides_time_control = false;
};

/// Its name says what it is told.
std::unique_ptr<Predictor> with_pretence(std::shared_ptr<const Predictor> model, Pretence pretence);

}  // namespace hunch

#pragma once

#include <memory>

#include "play/policy.h"

namespace hunch {

/// open_predictor(), or for "exec:COMMAND" an outside program (predict/outside_predictor.h).
std::unique_ptr<Predictor> open_any_predictor(const ModelChoice& choice);

}  // namespace hunch

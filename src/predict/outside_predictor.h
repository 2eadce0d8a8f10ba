#pragma once

#include <memory>
#include <string>

#include "predict/network_predictor.h"

namespace hunch {

/// A shell command that speaks the protocol of `hunch predict --batch`. It need only give `moves`,
/// each with `uci` and `p`; legal moves that it leaves out get no probability.
std::unique_ptr<Predictor> make_outside_predictor(const std::string& command);

/// open_predictor(), or for "exec:COMMAND" an outside program.
std::unique_ptr<Predictor> open_any_predictor(const ModelChoice& choice);

}  // namespace hunch

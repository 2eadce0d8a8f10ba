#pragma once

#include <memory>
#include <string>

#include "predict/predictor.h"

namespace hunch {

/// Runs a shell command that speaks the protocol of `hunch predict --batch`. It need only give
/// `moves`, each with `uci` and `p`; legal moves that it leaves out get no probability.
std::unique_ptr<Predictor> make_outside_predictor(const std::string& command);

}  // namespace hunch

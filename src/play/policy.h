// Opens a model to play with: its network, and behind that the move policy of its file
// (model/move_policy.h), which makes `p_play` out of `p`.
#pragma once

#include <memory>
#include <string>

#include "predict/network_predictor.h"

namespace hunch {

/// The policy's helper is opened with the same `options`, when it is first needed.
std::unique_ptr<Predictor> make_predictor(const Model& model, const std::string& name,
                                          const PredictorOptions& options = {});

/// What --model and the flags beside it say.
struct ModelChoice {
  std::string model{kDefaultModel};
  PredictorOptions options = {};
};

/// `name` is what it calls itself, if not `choice.model`.
std::unique_ptr<Predictor> open_predictor(const ModelChoice& choice, const std::string& name = {});

}  // namespace hunch

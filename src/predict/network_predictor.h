#pragma once

#include <functional>
#include <memory>
#include <string>

#include "model/executor.h"
#include "model/model.h"
#include "predict/predictor.h"

namespace hunch {

using ExecutorMaker = std::function<std::unique_ptr<Executor>(Graph, const Tensors&)>;

/// The model's encoder in front of an executor for its graph: by default, Hunch's runtime.
std::unique_ptr<Predictor> make_predictor(const Model& model, const std::string& name,
                                          const ExecutorMaker& make_executor = {});

/// What --model and --precision say.
struct ModelChoice {
  std::string model{kDefaultModel};
  std::string precision = "fp32";
};

std::unique_ptr<Predictor> open_predictor(const ModelChoice& choice);

}  // namespace hunch

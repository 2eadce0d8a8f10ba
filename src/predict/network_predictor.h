#pragma once

#include <functional>
#include <memory>
#include <string>

#include "graph/executor.h"
#include "model/model.h"
#include "predict/predictor.h"

namespace hunch {

using ExecutorMaker = std::function<std::unique_ptr<Executor>(Graph, const Tensors&)>;

struct PredictorOptions {
  /// By default, the one that the model is stored with.
  std::optional<Precision> precision = {};
  /// What a model that is told the result is told, unless a query says.
  std::optional<OwnResult> result = {};
  /// That share a batch, or one position of a model that is large enough to gain by it.
  int threads = 1;
  /// In place of Hunch's runtime.
  ExecutorMaker make_executor = {};
  /// Where a model runs, if not on Hunch's runtime. The front ends turn it into `make_executor`.
  std::string device = {};
};

/// The model's encoder in front of an executor for its graph, with no move policy: `p_play` is `p`.
/// make_predictor() in play/policy.h adds the policy.
std::unique_ptr<Predictor> make_network_predictor(const Model& model, const std::string& name,
                                                  const PredictorOptions& options);

}  // namespace hunch

#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "train/examples/loader.h"
#include "train/learning/backend.h"
#include "train/learning/metrics.h"
#include "train/learning/mup.h"
#include "train/ranks.h"

namespace hunch {

/// The loss, a gradient or a weight is no longer a finite number.
class Diverged : public Error {
 public:
  using Error::Error;
};

/// A network's weights, their average and the optimiser's state.
/// Each rank has one, and gives it its share of the examples. All get the same metrics and weights.
class Learner {
 public:
  Learner(const Objective& objective, const TrainConfig& config, const Tensors& weights,
          ThreadPool& pool, RateFactors factors = {}, const Ranks& ranks = {});
  Learner(const Learner&) = delete;

  /// Optional work ahead of train(), which other threads may do during an earlier step.
  void stage(std::span<Examples> batches, ThreadPool& pool) const;

  /// One update. `step` counts from 1; `rate_factor` scales the learning rates.
  Metrics train(std::span<const Examples> batches, int64_t step, double rate_factor);

  /// Measures the averaged weights.
  Metrics evaluate(std::span<const Examples> batches) const;

  Tensors averaged_weights() const;

  /// Everything that later steps depend on.
  Tensors state() const;
  void restore(const Tensors& state);

 private:
  /// Calls visit(name in a checkpoint, kept, parameter) for each tensor of the state.
  void for_each_kept(const std::function<void(const std::string&, Kept, size_t)>& visit) const;
  Tensor read_finite(Kept kept, size_t parameter) const;

  std::span<const Parameter> parameters_;
  RateFactors factors_;
  Ranks ranks_;
  std::vector<bool> frozen_;
  BackendSetup setup_;
  std::unique_ptr<Backend> backend_;
};

}  // namespace hunch

#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "model/tensor_file.h"
#include "train/examples/loader.h"
#include "train/learning/metrics.h"
#include "train/learning/mup.h"
#include "train/ranks.h"

namespace hunch {

/// The loss, a gradient or a weight is no longer a finite number.
class Diverged : public Error {
 public:
  using Error::Error;
};

/// A network's weights, their average and the optimiser's state. LibTorch stays behind this class.
/// Each rank has one, and gives it its share of the examples. All get the same metrics and weights.
class Learner {
 public:
  Learner(const Graph& graph, const TrainConfig& config, const Tensors& weights, ThreadPool& pool,
          const RateFactors& factors = {}, const Ranks& ranks = {});
  ~Learner();

  /// Optional work ahead of train(), which another thread may do during an earlier step.
  void stage(std::span<Examples> batches) const;

  /// One update. `step` counts from 1; `rate_factor` scales the learning rates.
  Metrics train(std::span<const Examples> batches, int64_t step, double rate_factor);

  /// Measures the averaged weights.
  Metrics evaluate(std::span<const Examples> batches) const;

  Tensors averaged_weights() const;

  /// Everything that later steps depend on.
  Tensors state() const;
  void restore(const Tensors& state);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
  std::string advice_;  ///< For when the GPU's memory runs out.
};

}  // namespace hunch

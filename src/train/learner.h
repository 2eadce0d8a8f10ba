#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "model/tensor_file.h"
#include "train/loader.h"
#include "train/metrics.h"

namespace hunch {

/// The loss, a gradient or a weight is no longer a finite number.
class Diverged : public Error {
 public:
  using Error::Error;
};

/// A network's weights, their average and the optimiser's state. LibTorch stays behind this class.
///
/// Micro-batches run in parallel, a thread each, and their gradients are added in a fixed order.
/// So the weights do not depend on the number of threads.
class Learner {
 public:
  /// `block_rate` scales the learning rate of the parameters inside the blocks.
  Learner(const Graph& graph, const TrainConfig& config, const Tensors& weights, ThreadPool& pool,
          double block_rate = 1);
  ~Learner();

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
};

}  // namespace hunch

// The two ways to get a step's gradients: on the CPU's threads, or on one device for each rank.
#pragma once

#include <ATen/core/Tensor.h>

#include <memory>
#include <span>

#include "train/examples/examples.h"
#include "train/ranks.h"
#include "util/random.h"
#include "util/threads/thread_pool.h"

namespace hunch {

class Gradients {
 public:
  virtual ~Gradients() = default;

  /// Call it when a parameter's values have changed. Safe for different parameters at once.
  virtual void reload(size_t /*parameter*/) {}

  /// What can be done for a slice ahead of its step, on another thread.
  virtual void stage(Examples& /*slice*/) const {}

  /// Adds up the gradients and the metrics of every rank's slices, and returns the sum's norm.
  virtual double sum(std::span<const Examples> slices, int64_t step, Metrics& metrics) = 0;

  /// A parameter's part of that sum, which the caller may change.
  virtual at::Tensor of(size_t parameter) const = 0;

  /// Measures other weights on this rank's slices.
  virtual Metrics evaluate(std::span<const at::Tensor> weights,
                           std::span<const Examples> slices) const = 0;
};

/// All of it must outlive the Gradients that are made from it.
struct Student {
  const Graph& graph;
  const TrainConfig& config;
  std::span<const at::Tensor> weights;
  const std::vector<bool>& frozen;
  const Ranks& ranks;

  /// It goes by the slice's examples, and not by the thread or the rank that has them.
  uint64_t dropout_seed(int64_t step, const Examples& slice) const {
    return Random(Random(config.seed, step).next(), slice.first_number).next();
  }
};

/// Micro-batches run in parallel, a thread each, and their gradients are added in a fixed order.
/// So the sum does not depend on the number of threads.
std::unique_ptr<Gradients> gradients_on_threads(const Student& student, ThreadPool& pool);

/// Micro-batches run in turn, where the weights are.
std::unique_ptr<Gradients> gradients_on_device(const Student& student);

}  // namespace hunch

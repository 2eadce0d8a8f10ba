// The two ways to get a micro-batch's losses and gradients. The losses themselves are LibTorch's in
// both, so that each is written once.
#pragma once

#include <ATen/core/Tensor.h>

#include <memory>
#include <span>

#include "train/examples/examples.h"
#include "train/learning/metrics.h"

namespace hunch {

class Passes {
 public:
  virtual ~Passes() = default;

  /// Call it when a parameter's values have changed. Safe for different parameters at once.
  virtual void reload(size_t parameter) = 0;

  // These two are safe to call from many threads at once.

  virtual void evaluate(const Examples& examples, Metrics& metrics) const = 0;
  /// Adds to `gradients`, which has a tensor for each parameter. `seed` is for dropout.
  virtual void learn(const Examples& examples, uint64_t seed, std::span<float* const> gradients,
                     Metrics& metrics) const = 0;
};

/// As `config.backend` says. The arguments must outlive the result.
std::unique_ptr<Passes> make_passes(const Graph& graph, const TrainConfig& config,
                                    std::span<const at::Tensor> weights,
                                    const std::vector<bool>& frozen);

}  // namespace hunch

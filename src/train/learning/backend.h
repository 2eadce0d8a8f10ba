// There are two ways through a training step: Hunch's own kernels on the CPU's threads, and
// LibTorch on one device for each rank (cluster/).
#pragma once

#include <array>
#include <memory>
#include <optional>

#include "graph/tensor.h"
#include "model/losses/objective.h"
#include "train/config.h"
#include "train/examples/examples.h"
#include "train/ranks.h"
#include "util/random.h"
#include "util/threads/thread_pool.h"

namespace hunch {

/// What is kept for each parameter, in the order of kKeptNames. Mean is of the gradient: Muon's
/// momentum or AdamW's first moment. Only AdamW has a Variance.
enum class Kept : uint8_t { Weight, Average, Mean, Variance };
inline constexpr std::array<std::string_view, 4> kKeptNames = {"weight", "average", "mean",
                                                               "variance"};

struct Rates {
  double learning;
  double weight_decay;

  auto operator<=>(const Rates&) const = default;
};

/// How the parameters change in one step.
struct Change {
  int64_t step;
  double gradient_scale;
  double average_rate;                           ///< From ema_rate().
  std::vector<std::optional<Rates>> rates = {};  ///< For each; nothing for one that is frozen.
};

/// Holds a network's weights, their average and the optimiser's state, and does their arithmetic.
class Backend {
 public:
  virtual ~Backend() = default;

  /// What can be done for a slice ahead of its step, on any other thread.
  virtual void stage(Examples& /*slice*/) const {}

  /// Adds up the gradients and the metrics of every rank's slices, and returns the sum's norm.
  virtual double sum_gradients(std::span<const Examples> slices, int64_t step,
                               Metrics& metrics) = 0;

  /// Uses up that sum.
  virtual void update(const Change& change) = 0;

  /// Measures the averaged weights on this rank's slices.
  virtual Metrics evaluate(std::span<const Examples> slices) const = 0;

  virtual Tensor read(Kept kept, size_t parameter) const = 0;
  virtual void write(Kept kept, size_t parameter, const Tensor& tensor) = 0;
};

/// All that it refers to must outlive the Backend that is made from it.
struct BackendSetup {
  const Objective& objective;
  const TrainConfig& config;
  const std::vector<bool>& frozen;
  const Ranks& ranks;

  Optimizer optimizer_of(size_t parameter) const {
    return objective.graph.parameters()[parameter].hidden_matrix ? config.hidden_optimizer()
                                                                 : Optimizer::AdamW;
  }

  /// It goes by the slice's examples, and not by the thread or the rank that has them.
  uint64_t dropout_seed(int64_t step, const Examples& slice) const {
    return Random(Random(config.seed, step).next(), slice.first_number).next();
  }
};

/// Micro-batches run in parallel, a thread each, and their gradients are added in a fixed order.
/// So the sum does not depend on the number of threads.
std::unique_ptr<Backend> make_native_backend(const BackendSetup& setup, const Tensors& weights,
                                             ThreadPool& pool);

}  // namespace hunch

// What a run would take.
#pragma once

#include <vector>

#include "model/encoder.h"
#include "train/config.h"

namespace hunch {

/// The positions in one pass of the native back end: a divisor of the micro-batch.
int native_slice(const RunConfig& config, const Encoder& encoder);

/// What it takes to learn from a run's first positions. Later ones take more if the network grows.
class RunCost {
 public:
  explicit RunCost(const RunConfig& config);

  /// The operations of a forward pass, and twice that backwards.
  double flops(double positions) const { return sum(&Stage::flops, positions); }
  /// The time, as the fp32 operations that a core could do in it at its peak rate.
  double work(double positions) const { return sum(&Stage::work, positions); }
  /// The inverse of work().
  double positions_for(double budget) const;

 private:
  struct Stage {
    double begin;
    double end;
    double flops;  ///< For each position, as is `work`.
    double work;
  };

  double sum(double Stage::* each, double positions) const;

  std::vector<Stage> stages_;
};

struct RunHardware {
  int threads = 1;
  double gpu_tflops = 0;  ///< What one GPU sustains. With 0, there is no estimate for one.
};

/// Memory and time on this machine, from the graph and a few milliseconds' trial of the CPU.
/// `positions` is the run's length, or 0 for what the recipe says.
Json estimate_run(const RunConfig& config, double positions, const RunHardware& hardware);

}  // namespace hunch

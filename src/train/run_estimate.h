// What a run would take.
#pragma once

#include "model/encoder.h"
#include "train/config.h"

namespace hunch {

/// The positions in one pass of the native back end: a divisor of the micro-batch.
int native_slice(const RunConfig& config, const Encoder& encoder);

/// The operations to learn from that many positions: a forward pass, and twice that backwards.
double flops_of_run(const RunConfig& config, double positions);

struct RunHardware {
  int threads = 1;
  double gpu_tflops = 0;  ///< What one GPU sustains. With 0, there is no estimate for one.
};

/// Memory and time on this machine, from the graph and a few milliseconds' trial of the CPU.
/// `positions` is the run's length, or 0 for what the recipe says.
Json estimate_run(const RunConfig& config, double positions, const RunHardware& hardware);

}  // namespace hunch

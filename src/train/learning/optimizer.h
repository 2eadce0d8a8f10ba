// AdamW, Muon and Aurora on the runtime's kernels. Each passes over a tensor as few times as it
// can.
#pragma once

#include <cstdint>
#include <span>

#include "graph/executor.h"

namespace hunch {

/// One parameter's tensors, all of one size, and what to do with them.
struct Update {
  std::span<float> weight;
  float* gradient;  ///< Is used up.
  float* mean;
  float* average;
  float gradient_scale;
  float rate;
  float weight_decay;
  float average_rate;  ///< From ema_rate().
};

double sum_of_squares(std::span<const float> values);

void native_adamw_update(const Update& update, float* variance, int64_t step, double beta2);

/// For a weight of `rows` rows. `evenly` makes it Aurora.
void native_muon_update(const Update& update, size_t rows, Precision precision, bool evenly);

/// How far the average of the weights moves towards the newest ones at `step`, counted from 1.
/// This is a moving average with bias correction: it starts as the first weights, not at zero.
double ema_rate(double decay, int64_t step);

}  // namespace hunch

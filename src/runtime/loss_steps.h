// The operations that are mostly for losses. Beside a network's they cost little, so only the
// softmax has a kernel.
#pragma once

#include "runtime/step.h"

namespace hunch {

void run_loss_step(const StepView& step, const Kernels& kernels, float* out);

/// Adds to `d_x`, the gradient by the step's operand, given `d_out`, the gradient by its result.
void differentiate_loss_step(const StepView& step, const float* d_out, float* d_x);

}  // namespace hunch

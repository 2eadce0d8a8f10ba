// Graph::piece_attention() on the kernels of plain attention, with no work spent on empty seats.
#pragma once

#include <span>

#include "runtime/step.h"

namespace hunch {

/// In floats, for either pass.
size_t piece_attention_scratch(const StepView& step);

void attend_among_pieces(const StepView& step, const Kernels& kernels, float* out, float* scratch,
                         Share share);

/// Writes the gradients by the queries, keys and values, and adds to `d_biases` unless it is null.
void differentiate_piece_attention(const StepView& step, const Kernels& kernels, const float* d_out,
                                   std::span<float* const, 3> d_operands, float* d_biases,
                                   float* scratch);

}  // namespace hunch

// The update rules on LibTorch, each for one tensor. The caller keeps their state, all of it in
// fp32.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>

namespace hunch {

/// Five Newton-Schulz steps, which bring a matrix's singular values to about 0.5 to 1.5.
at::Tensor orthogonalize(const at::Tensor& matrix, at::ScalarType dtype);

/// Aurora's version: it converges to the polar factor, and evens out the norms along the longer
/// side, so that no neuron is starved of updates.
at::Tensor orthogonalize_evenly(const at::Tensor& matrix, at::ScalarType dtype);

using Orthogonalizer = decltype(&orthogonalize);

/// Nesterov momentum, orthogonalised. `weight` is [out, in].
void muon_update(const at::Tensor& weight, const at::Tensor& gradient, const at::Tensor& momentum,
                 double rate, double weight_decay, at::ScalarType dtype,
                 Orthogonalizer orthogonalizer = orthogonalize);

/// `step` counts from 1.
void adamw_update(const at::Tensor& weight, const at::Tensor& gradient, const at::Tensor& mean,
                  const at::Tensor& variance, double rate, double weight_decay, int64_t step,
                  double beta2 = 0.99);

}  // namespace hunch

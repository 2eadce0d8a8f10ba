// The update rules on LibTorch. Each takes many tensors in one go, since a GPU would otherwise wait
// for its launches. The caller keeps their state, all of it in fp32.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <vector>

namespace hunch {

/// Five Newton-Schulz steps, which bring the singular values of each of `matrices`
/// [count, rows, columns] to about 0.5 to 1.5.
at::Tensor orthogonalize(const at::Tensor& matrices, at::ScalarType dtype);

/// Aurora's version: it converges to the polar factor, and evens out the norms along the longer
/// side, so that no neuron is starved of updates.
at::Tensor orthogonalize_evenly(const at::Tensor& matrices, at::ScalarType dtype);

using Orthogonalizer = decltype(&orthogonalize);

/// Parameters that change by one rule, at the same rates.
struct UpdateGroup {
  std::vector<at::Tensor> weights;
  std::vector<at::Tensor> gradients;  ///< Are used up.
  std::vector<at::Tensor> means;
  std::vector<at::Tensor> variances = {};  ///< For AdamW.
  int64_t first_parameter = 0;             ///< Tells the group from the others.
};

/// Nesterov momentum, orthogonalised. The weights are all of one shape, [out, in].
at::Tensor muon_directions(const UpdateGroup& group, at::ScalarType dtype,
                           Orthogonalizer orthogonalizer = orthogonalize);

/// Moves the weights against those directions.
void muon_update(const UpdateGroup& group, const at::Tensor& directions, double rate,
                 double weight_decay);

/// `step` counts from 1.
void adamw_update(const UpdateGroup& group, double rate, double weight_decay, int64_t step,
                  double beta2 = 0.99);

}  // namespace hunch

#include "cluster/torch_optimizer.h"

#include <ATen/ATen.h>

#include <cmath>

namespace hunch {
namespace {

/// Iterates x = a x + (b G + c G^2) x, where G is x times its transpose.
at::Tensor newton_schulz(const at::Tensor& matrices, at::ScalarType dtype, int steps, double a,
                         double b, double c) {
  const bool tall = matrices.size(1) > matrices.size(2);
  at::Tensor x = (matrices / (matrices.norm(2, {1, 2}, true) + 1e-7)).to(dtype);
  if (tall) x = x.mT();
  for (int step = 0; step < steps; ++step) {
    const at::Tensor gram = at::bmm(x, x.mT());
    x = at::baddbmm(x, at::baddbmm(gram, gram, gram, b, c), x, a);
  }
  return (tall ? x.mT() : x).to(at::kFloat);
}

}  // namespace

at::Tensor orthogonalize(const at::Tensor& matrices, at::ScalarType dtype) {
  return newton_schulz(matrices, dtype, 5, 3.4445, -4.7750, 2.0315);
}

at::Tensor orthogonalize_evenly(const at::Tensor& matrices, at::ScalarType dtype) {
  const auto polar = [&](const at::Tensor& x) { return newton_schulz(x, dtype, 12, 2, -1.5, 0.5); };
  const auto rows = static_cast<double>(matrices.size(1));
  const auto columns = static_cast<double>(matrices.size(2));
  if (rows == columns) return polar(matrices);
  if (rows < columns) return orthogonalize_evenly(matrices.mT(), dtype).mT();
  const auto row_norms = [](const at::Tensor& x) {
    return x.square().sum(2, true).sqrt_().clamp_min_(1e-12);
  };
  const at::Tensor even = matrices / row_norms(matrices);
  return polar(even * std::sqrt(columns / rows) / row_norms(polar(even)));
}

at::Tensor muon_directions(const UpdateGroup& group, at::ScalarType dtype,
                           Orthogonalizer orthogonalizer) {
  constexpr double kMomentum = 0.95;
  at::_foreach_lerp_(group.means, group.gradients, 1 - kMomentum);
  at::_foreach_lerp_(group.gradients, group.means, kMomentum);
  // The list forms take one launch only if all tensors are laid out alike.
  return orthogonalizer(at::stack(group.gradients), dtype).contiguous();
}

void muon_update(const UpdateGroup& group, const at::Tensor& directions, double rate,
                 double weight_decay) {
  const double aspect =
      static_cast<double>(directions.size(1)) / static_cast<double>(directions.size(2));
  at::_foreach_mul_(group.weights, 1 - rate * weight_decay);
  at::_foreach_add_(group.weights, directions.unbind(), -rate * std::sqrt(std::max(1.0, aspect)));
}

void adamw_update(const UpdateGroup& group, double rate, double weight_decay, int64_t step,
                  double beta2) {
  constexpr double kBeta1 = 0.9;
  constexpr double kEpsilon = 1e-8;
  const std::vector steps(group.weights.size(), group.weights.front().new_full({}, step));
  at::_fused_adamw_(group.weights, group.gradients, group.means, group.variances, {}, steps, rate,
                    kBeta1, beta2, weight_decay, kEpsilon, false, false);
}

}  // namespace hunch

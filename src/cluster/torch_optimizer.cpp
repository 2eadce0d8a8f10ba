#include "cluster/torch_optimizer.h"

#include <ATen/ATen.h>

#include <cmath>

namespace hunch {
namespace {

/// Iterates x = a x + (b G + c G^2) x, where G is x times its transpose.
at::Tensor newton_schulz(const at::Tensor& matrix, at::ScalarType dtype, int steps, double a,
                         double b, double c) {
  const bool tall = matrix.size(0) > matrix.size(1);
  at::Tensor x = (matrix / (matrix.norm() + 1e-7)).to(dtype);
  if (tall) x = x.t();
  for (int step = 0; step < steps; ++step) {
    const at::Tensor gram = at::mm(x, x.t());
    x = at::addmm(x, at::addmm(gram, gram, gram, b, c), x, a);
  }
  return (tall ? x.t() : x).to(at::kFloat);
}

}  // namespace

at::Tensor orthogonalize(const at::Tensor& matrix, at::ScalarType dtype) {
  return newton_schulz(matrix, dtype, 5, 3.4445, -4.7750, 2.0315);
}

at::Tensor orthogonalize_evenly(const at::Tensor& matrix, at::ScalarType dtype) {
  const auto polar = [&](const at::Tensor& x) { return newton_schulz(x, dtype, 12, 2, -1.5, 0.5); };
  if (matrix.size(0) == matrix.size(1)) return polar(matrix);
  if (matrix.size(0) < matrix.size(1)) return orthogonalize_evenly(matrix.t(), dtype).t();
  const auto row_norms = [](const at::Tensor& x) {
    return x.square().sum(1, true).sqrt_().clamp_min_(1e-12);
  };
  const at::Tensor even = matrix / row_norms(matrix);
  const double wanted =
      std::sqrt(static_cast<double>(matrix.size(1)) / static_cast<double>(matrix.size(0)));
  return polar(even * wanted / row_norms(polar(even)));
}

void muon_update(const at::Tensor& weight, const at::Tensor& gradient, const at::Tensor& momentum,
                 double rate, double weight_decay, at::ScalarType dtype,
                 Orthogonalizer orthogonalizer) {
  constexpr double kMomentum = 0.95;
  momentum.lerp_(gradient, 1 - kMomentum);
  const at::Tensor direction = orthogonalizer(gradient.lerp(momentum, kMomentum), dtype);
  const double aspect = static_cast<double>(weight.size(0)) / static_cast<double>(weight.size(1));
  weight.mul_(1 - rate * weight_decay).add_(direction, -rate * std::sqrt(std::max(1.0, aspect)));
}

void adamw_update(const at::Tensor& weight, const at::Tensor& gradient, const at::Tensor& mean,
                  const at::Tensor& variance, double rate, double weight_decay, int64_t step,
                  double beta2) {
  constexpr double kBeta1 = 0.9;
  constexpr double kEpsilon = 1e-8;
  mean.lerp_(gradient, 1 - kBeta1);
  variance.mul_(beta2).addcmul_(gradient, gradient, 1 - beta2);
  const at::Tensor spread = (variance / (1 - std::pow(beta2, step))).sqrt_().add_(kEpsilon);
  if (weight_decay > 0) weight.mul_(1 - rate * weight_decay);
  weight.sub_((mean / spread).mul_(rate / (1 - std::pow(kBeta1, step))));
}

}  // namespace hunch

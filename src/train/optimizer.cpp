#include "train/optimizer.h"

#include <ATen/ATen.h>

#include <cmath>

namespace hunch {

at::Tensor orthogonalize(const at::Tensor& matrix, at::ScalarType dtype) {
  const bool tall = matrix.size(0) > matrix.size(1);
  at::Tensor x = (matrix / (matrix.norm() + 1e-7)).to(dtype);
  if (tall) x = x.t();
  for (int step = 0; step < 5; ++step) {
    const at::Tensor gram = at::mm(x, x.t());
    x = at::addmm(x, at::addmm(gram, gram, gram, -4.7750, 2.0315), x, 3.4445);
  }
  return (tall ? x.t() : x).to(at::kFloat);
}

void muon_update(const at::Tensor& weight, const at::Tensor& gradient, const at::Tensor& momentum,
                 double rate, double weight_decay, at::ScalarType dtype) {
  constexpr double kMomentum = 0.95;
  momentum.lerp_(gradient, 1 - kMomentum);
  const at::Tensor direction = orthogonalize(gradient.lerp(momentum, kMomentum), dtype);
  const double aspect = static_cast<double>(weight.size(0)) / static_cast<double>(weight.size(1));
  weight.mul_(1 - rate * weight_decay).add_(direction, -rate * std::sqrt(std::max(1.0, aspect)));
}

void adamw_update(const at::Tensor& weight, const at::Tensor& gradient, const at::Tensor& mean,
                  const at::Tensor& variance, double rate, double weight_decay, int64_t step) {
  constexpr double kBeta1 = 0.9;
  constexpr double kBeta2 = 0.99;
  constexpr double kEpsilon = 1e-8;
  mean.lerp_(gradient, 1 - kBeta1);
  variance.mul_(kBeta2).addcmul_(gradient, gradient, 1 - kBeta2);
  const at::Tensor spread = (variance / (1 - std::pow(kBeta2, step))).sqrt_().add_(kEpsilon);
  if (weight_decay > 0) weight.mul_(1 - rate * weight_decay);
  weight.sub_((mean / spread).mul_(rate / (1 - std::pow(kBeta1, step))));
}

double ema_rate(double decay, int64_t step) { return (1 - decay) / (1 - std::pow(decay, step)); }

}  // namespace hunch

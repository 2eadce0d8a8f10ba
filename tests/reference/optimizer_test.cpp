#include "cluster/torch_optimizer.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/linalg_svdvals.h>
#include <ATen/ops/zeros_like.h>

#include "support/support.h"
#include "torch/forward.h"
#include "train/learning/optimizer.h"

namespace hunch {
namespace {

at::Tensor random_matrix(int64_t rows, int64_t columns) {
  Random random(rows);
  return to_torch({{1, rows, columns}, random_floats(random, rows * columns)});
}

TEST(Muon, BringsSingularValuesNearOne) {
  for (const at::ScalarType dtype : {at::kFloat, at::kBFloat16}) {
    for (const at::Tensor& matrix : {random_matrix(16, 48), random_matrix(48, 16)}) {
      const at::Tensor values = at::linalg_svdvals(orthogonalize(matrix * 1000, dtype));
      EXPECT_GT(values.min().item<float>(), 0.5);
      EXPECT_LT(values.max().item<float>(), 1.5);
    }
  }
}

TEST(Muon, DecaysAndScalesItsStepByTheShape) {
  const at::Tensor gradient = random_matrix(32, 8);
  const at::Tensor weight = at::zeros_like(gradient) + 1;
  const at::Tensor momentum = at::zeros_like(gradient);
  const UpdateGroup group = {{weight[0]}, {gradient[0].clone()}, {momentum[0]}};
  muon_update(group, muon_directions(group, at::kFloat), 0.1, 0.5);
  EXPECT_TRUE(momentum.allclose(0.05 * gradient));
  EXPECT_TRUE(weight.allclose(0.95 - 0.1 * 2 * orthogonalize(gradient, at::kFloat), 1e-4));
}

TEST(Aurora, ConvergesAndStarvesNoNeuron) {
  at::Tensor matrix = random_matrix(64, 16).clone();
  matrix.narrow(1, 0, 8).mul_(0.01);
  const auto weakest = [](const at::Tensor& update) {
    return update.square().sum(2).min().item<float>();
  };
  EXPECT_LT(weakest(orthogonalize(matrix, at::kFloat)), 0.001);
  const at::Tensor even = orthogonalize_evenly(matrix, at::kFloat);
  EXPECT_NEAR(weakest(even), 16.0 / 64, 0.03);
  EXPECT_LT((at::linalg_svdvals(even) - 1).abs().max().item<float>(), 1e-3);
  EXPECT_TRUE(orthogonalize_evenly(matrix.mT(), at::kFloat).allclose(even.mT(), 1e-4, 1e-5));
}

TEST(AdamW, FollowsTheFormula) {
  const at::Tensor weight = to_torch({{1}, {1}});
  const at::Tensor mean = at::zeros_like(weight);
  const at::Tensor variance = at::zeros_like(weight);
  adamw_update({{weight}, {to_torch({{1}, {4}})}, {mean}, {variance}}, 0.1, 0.5, 1);
  EXPECT_NEAR(weight.item<float>(), 0.95 - 0.1, 1e-6);
  adamw_update({{weight}, {to_torch({{1}, {-2}})}, {mean}, {variance}}, 0.1, 0, 2);
  EXPECT_NEAR(weight.item<float>(), 0.85 - 0.1 * (0.16 / 0.19) / std::sqrt(0.1984 / 0.0199), 1e-6);
}

TEST(Ema, EqualsTheBiasCorrectedAverage) {
  double average = 99;
  double raw = 0;
  for (int step = 1; step <= 20; ++step) {
    average += ema_rate(0.9, step) * (step * step - average);
    raw = 0.9 * raw + 0.1 * step * step;
    EXPECT_NEAR(average, raw / (1 - std::pow(0.9, step)), 1e-9);
  }
}

}  // namespace
}  // namespace hunch

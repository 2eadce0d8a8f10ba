// Whole steps on LibTorch against those on Hunch's own kernels.
#include "support/learning.h"

namespace hunch {
namespace {

TEST_F(Learning, BothBackEndsTakeTheSameSteps) {
  config.model.time_head = true;
  config.train.freeze = {"blocks.0.attention"};
  config.train.slice = 5;
  const Tensors native = weights_after(3, 2);
  config.train.backend = "libtorch";
  config.train.slice = 0;
  EXPECT_LT(disagreement(native, weights_after(3, 2)), 0.02);
}

TEST_F(Learning, TheCodeForGpusTakesTheSameSteps) {
  config.model.time_head = true;
  config.train.freeze = {"blocks.0.attention"};
  const Tensors native = weights_after(3, 2);
  config.train.device = "libtorch";
  EXPECT_LT(disagreement(native, weights_after(3, 2)), 0.02);
}

TEST_F(Learning, InFp16AStepThatOverflowsIsTakenAgainAtALowerScale) {
  config.train.losses.policy_weight = 1000;
  const Objective objective = make_objective();
  const Graph& graph = objective.graph;
  const auto first_step = [&] {
    return Learner(objective, config.train, noisy_weights(graph, 0), pool)
        .train(load(0, 48), 1, 1)
        .means();
  };
  config.train.device = "libtorch";
  const double exact = first_step().at("gradient_norm");
  config.train.precision = "fp16";
  const auto rounded = first_step();
  EXPECT_LT(rounded.at("loss_scale"), 4096);
  EXPECT_NEAR(rounded.at("gradient_norm"), exact, 0.02 * exact);
}

}  // namespace
}  // namespace hunch

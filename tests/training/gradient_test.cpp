// Hunch's own backward pass and optimisers against LibTorch's, and against finite differences.
#include <ATen/ATen.h>

#include <numeric>

#include "cluster/torch_optimizer.h"
#include "model/network.h"
#include "runtime/tape.h"
#include "support/networks.h"
#include "support/support.h"
#include "torch/forward.h"
#include "train/learning/optimizer.h"
#include "training/back_ends.h"

namespace hunch {
namespace {

using Floats = std::vector<float>;

/// The loss is the sum of the outputs, each times a random number.
class Trial {
 public:
  Trial(const Graph& graph, Tensors weights, const Batch& batch)
      : graph_(graph), weights_(std::move(weights)), batch_(batch) {
    Random random(4);
    for (const Output& output : graph.outputs())
      d_outputs_.push_back(
          random_floats(random, element_count(graph.shape(output.value), batch.sizes)));
  }

  Floats& weight(size_t parameter) {
    return weights_.at(graph_.parameters()[parameter].name).values;
  }

  /// Returns the loss.
  double natively(Precision precision, const Kernels& kernels, std::vector<Floats>& gradients,
                  std::optional<uint64_t> seed = {}) {
    TrainingPlan plan(graph_, precision, std::vector<bool>(graph_.parameters().size()), kernels);
    std::vector<float*> sums;
    gradients.assign(graph_.parameters().size(), {});
    for (size_t i = 0; i < gradients.size(); ++i) {
      plan.load(i, weight(i).data());
      gradients[i].resize(weight(i).size());
      sums.push_back(gradients[i].data());
    }
    tape_.forward(plan, batch_, seed);
    double loss = 0;
    std::vector<const float*> d_outputs;
    for (const Floats& d : d_outputs_) {
      loss = std::inner_product(d.begin(), d.end(), tape_.output(d_outputs.size()).begin(), loss);
      d_outputs.push_back(d.data());
    }
    tape_.backward(d_outputs, sums);
    return loss;
  }

  std::vector<Floats> by_libtorch() const {
    const std::vector<at::Tensor> leaves = torch_parameters(graph_, weights_);
    for (const at::Tensor& leaf : leaves) leaf.requires_grad_(true);
    const auto outputs = forward(graph_, leaves, batch_);
    at::Tensor loss = at::zeros({});
    for (size_t i = 0; i < outputs.size(); ++i)
      loss = loss + outputs[i].flatten().dot(at::tensor(d_outputs_[i]));
    loss.backward();
    std::vector<Floats> gradients;
    gradients.reserve(leaves.size());
    for (const at::Tensor& leaf : leaves)
      gradients.push_back(
          from_torch(leaf.grad().defined() ? leaf.grad() : at::zeros_like(leaf)).values);
    return gradients;
  }

 private:
  const Graph& graph_;
  Tensors weights_;
  const Batch& batch_;
  std::vector<Floats> d_outputs_;
  Tape tape_;
};

double distance(const Floats& a, const Floats& b) {
  return (at::tensor(a) - at::tensor(b)).norm().item<double>();
}

double length(const Floats& a) { return std::sqrt(sum_of_squares(a)); }

TEST(Gradient, MatchesFiniteDifferencesUnderDropout) {
  for (const char* trunk : {"transformer", "mamba"}) {
    const ModelSpec spec = {.encoder = "board",
                            .width = 8,
                            .depth = 1,
                            .heads = 2,
                            .activation = "gelu",
                            .square_bias = false,
                            .dropout = 0.3,
                            .result_head = false,
                            .policy = "from_to",
                            .trunk = trunk,
                            .states = 2};
    const Graph graph = build_network(spec, *make_encoder(spec));
    const Batch batch = random_batch(spec, 2, 1);
    Trial trial(graph, noisy_weights(graph, 1), batch);
    std::vector<Floats> gradients;
    std::vector<Floats> unused;
    const auto loss = [&](std::vector<Floats>& out) {
      return trial.natively(Precision::Fp32, default_kernels(), out, 7);
    };
    EXPECT_NE(loss(gradients), trial.natively(Precision::Fp32, default_kernels(), unused));
    for (size_t i = 0; i < gradients.size(); ++i) {
      constexpr float kStep = 0.01F;
      trial.weight(i)[0] += kStep;
      const double above = loss(unused);
      trial.weight(i)[0] -= 2 * kStep;
      const double slope = (above - loss(unused)) / (2 * kStep);
      trial.weight(i)[0] += kStep;
      EXPECT_NEAR(gradients[i][0], slope, 0.01 + 0.01 * std::abs(slope))
          << graph.parameters()[i].name;
    }
  }
}

TEST(Gradient, InBf16PointsTheSameWay) {
  const Model model = load_model("human");
  const Graph graph = build_network(model.spec, *make_encoder(model.spec));
  // Enough that one ReLU which rounding tips over does not matter.
  const Batch batch = random_batch(model.spec, 48, 1);
  Trial trial(graph, model.weights, batch);
  const std::vector<Floats> exact = trial.by_libtorch();
  std::vector<Floats> rounded;
  trial.natively(Precision::Bf16, default_kernels(), rounded);
  EXPECT_NE(rounded, exact);
  for (size_t i = 0; i < exact.size(); ++i)
    EXPECT_LT(distance(rounded[i], exact[i]), 0.25 * length(exact[i]))
        << graph.parameters()[i].name;
}

TEST(NativeOptimizer, FollowsLibTorchs) {
  enum Rule : uint8_t { AdamW, Muon, Aurora };
  for (const Rule rule : {AdamW, Muon, Aurora}) {
    for (const auto [rows, columns] :
         {std::array<int64_t, 2>{20, 70}, {70, 20}, {33, 33}, {1, 9}}) {
      Random random(5);
      const size_t size = rows * columns;
      Floats weight = random_floats(random, size);
      Floats average = weight;
      Floats mean(size);
      Floats variance(size);
      const auto tensor = [&, shape = std::vector{rows, columns}](const Floats& values) {
        return to_torch({shape, values});
      };
      const std::array reference = {tensor(weight), tensor(average), tensor(mean),
                                    tensor(variance)};
      for (int step = 1; step <= 3; ++step) {
        Floats gradient = random_floats(random, size);
        const at::Tensor half = tensor(gradient) / 2;
        const Update update = {
            weight, gradient.data(), mean.data(), average.data(), 0.5F, 0.1F, 0.2F, 0.3F};
        if (rule == AdamW) {
          adamw_update(reference[0], half, reference[2], reference[3], 0.1, 0.2, step, 0.95);
          native_adamw_update(update, variance.data(), step, 0.95);
        } else {
          muon_update(reference[0], half, reference[2], 0.1, 0.2, at::kFloat,
                      rule == Muon ? orthogonalize : orthogonalize_evenly);
          native_muon_update(update, rows, Precision::Fp32, rule == Aurora);
        }
        reference[1].lerp_(reference[0], 0.3);
      }
      EXPECT_TRUE(all_near(weight, from_torch(reference[0]).values, 1e-4)) << rule << " " << rows;
      EXPECT_TRUE(all_near(average, from_torch(reference[1]).values, 1e-4));
    }
  }
}

}  // namespace

void expect_equal_gradients(const Graph& graph, const Tensors& weights, const Batch& batch) {
  Trial trial(graph, weights, batch);
  const std::vector<Floats> expected = trial.by_libtorch();
  double longest = 0;
  for (const Floats& gradient : expected) longest = std::max(longest, length(gradient));
  ASSERT_GT(longest, 0);
  for (const Kernels* kernels : available_kernels()) {
    std::vector<Floats> actual;
    trial.natively(Precision::Fp32, *kernels, actual);
    for (size_t i = 0; i < actual.size(); ++i) {
      // A gradient that is zero, as that of a key's bias is, has only the rounding of the others.
      EXPECT_LE(distance(actual[i], expected[i]), 1e-3 * length(expected[i]) + 1e-6 * longest)
          << graph.parameters()[i].name << " on " << kernels->name;
    }
  }
}

}  // namespace hunch

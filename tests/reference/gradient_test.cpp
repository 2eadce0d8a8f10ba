// Hunch's own backward pass and optimisers against LibTorch's, and against finite differences.
#include <ATen/ATen.h>

#include <numeric>

#include "cluster/torch_optimizer.h"
#include "model/network.h"
#include "reference/back_ends.h"
#include "runtime/tape.h"
#include "samples/networks.h"
#include "support/support.h"
#include "torch/forward.h"
#include "train/learning/optimizer.h"

namespace hunch {
namespace {

using Floats = std::vector<float>;

/// Half the distance between neighbouring numbers, as a share of their size.
constexpr double kFp32Rounding = 0x1p-24;
constexpr double kBf16Rounding = 0x1p-9;

/// The operations on the longest way from an input to an output. Their errors are independent, so
/// together they grow as the root of this.
double longest_chain(const Graph& graph, std::optional<Op> only = {}) {
  std::vector<int> lengths;
  for (const Node& node : graph.nodes()) {
    int longest = 0;
    for (const Value operand : node.inputs) longest = std::max(longest, lengths[operand]);
    lengths.push_back(longest + (node.op == only.value_or(node.op) ? 1 : 0));
  }
  return std::ranges::max(lengths);
}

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
    TrainingPlan& plan =
        plan_.emplace(graph_, precision, std::vector<bool>(graph_.parameters().size()), kernels);
    std::vector<float*> sums;
    gradients.assign(graph_.parameters().size(), {});
    for (size_t i = 0; i < gradients.size(); ++i) {
      plan.load(i, weight(i).data());
      gradients[i].resize(weight(i).size());
      sums.push_back(gradients[i].data());
    }
    tape_.start(plan);
    tape_.forward(batch_, seed);
    double loss = 0;
    std::vector<const float*> d_outputs;
    for (const Floats& d : d_outputs_) {
      loss = std::inner_product(d.begin(), d.end(), tape_.output(d_outputs.size()).begin(), loss);
      d_outputs.push_back(d.data());
    }
    tape_.backward(d_outputs, sums);
    tape_.finish(sums);
    return loss;
  }

  /// Of the last run.
  std::span<const float> output(size_t index) const { return tape_.output(index); }

  /// The root of the sum of the squares of the loss's terms, in the last run.
  double size_of_terms() const {
    double squares = 0;
    for (size_t i = 0; i < d_outputs_.size(); ++i) {
      for (size_t j = 0; j < d_outputs_[i].size(); ++j)
        squares += std::pow(d_outputs_[i][j] * output(i)[j], 2);
    }
    return std::sqrt(squares);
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
  std::optional<TrainingPlan> plan_;  ///< Of the last run, whose outputs it describes.
  Tape tape_;
};

double distance(const Floats& a, const Floats& b) {
  return (at::tensor(a) - at::tensor(b)).norm().item<double>();
}

double length(const Floats& a) { return std::sqrt(sum_of_squares(a)); }

/// It has no ReLU, whose slope a tiny change can turn from 0 to 1.
ModelSpec smooth_spec(const char* trunk, int width, double dropout) {
  return spec_with({"states=2"}, {.encoder = "board",
                                  .width = width,
                                  .depth = 1,
                                  .heads = 2,
                                  .activation = "gelu",
                                  .square_bias = false,
                                  .dropout = dropout,
                                  .result_head = false,
                                  .policy = "from_to",
                                  .trunk = trunk});
}

TEST(Gradient, MatchesFiniteDifferencesUnderDropout) {
  for (const char* trunk : {"transformer", "mamba"}) {
    const ModelSpec spec = smooth_spec(trunk, 8, 0.3);
    const Graph graph = build_network(spec, *make_encoder(spec));
    const Batch batch = random_batch(spec, 2, 1);
    Trial trial(graph, noisy_weights(graph, 1), batch);
    std::vector<Floats> gradients;
    std::vector<Floats> unused;
    const auto loss = [&](std::vector<Floats>& out) {
      return trial.natively(Precision::Fp32, default_kernels(), out, 7);
    };
    EXPECT_NE(loss(gradients), trial.natively(Precision::Fp32, default_kernels(), unused));
    const double noise = kFp32Rounding * std::sqrt(longest_chain(graph)) * trial.size_of_terms();

    Random random(2);
    for (size_t i = 0; i < gradients.size(); ++i) {
      // A random direction tries every element of the parameter.
      const Floats start = trial.weight(i);
      const Floats direction = random_floats(random, start.size(), 1 / std::sqrt(start.size()));
      const auto loss_at = [&](double distance) {
        for (size_t j = 0; j < start.size(); ++j)
          trial.weight(i)[j] = static_cast<float>(start[j] + distance * direction[j]);
        return loss(unused);
      };
      const auto slope = [&](double step) { return (loss_at(step) - loss_at(-step)) / (2 * step); };
      constexpr double kStep = 0.02;
      // A central difference is off by a term in the square of the step, which two steps reveal.
      // What is left after taking it out is smaller still. The rest is noise over the step.
      const double bend = (slope(2 * kStep) - slope(kStep)) / 3;
      EXPECT_NEAR(std::inner_product(direction.begin(), direction.end(), gradients[i].begin(), 0.0),
                  slope(kStep) - bend, std::abs(bend) / 4 + 3 * noise / kStep)
          << graph.parameters()[i].name;
      trial.weight(i) = start;
    }
  }
}

/// Each parameter's gradient in bf16 is within `share` of the exact one's length.
void expect_bf16_within(const Model& model, int positions, double (*share)(double rounding)) {
  const Graph graph = build_network(model.spec, *make_encoder(model.spec));
  const Batch batch = random_batch(model.spec, positions, 1);
  Trial trial(graph, model.weights, batch);
  const std::vector<Floats> exact = trial.by_libtorch();
  std::vector<Floats> rounded;
  trial.natively(Precision::Bf16, default_kernels(), rounded);
  EXPECT_NE(rounded, exact);
  // Each product rounds two operands, on the way forwards and again on the way back.
  const double rounding = kBf16Rounding * std::sqrt(4 * longest_chain(graph, Op::Linear));
  for (size_t i = 0; i < exact.size(); ++i)
    EXPECT_LE(distance(rounded[i], exact[i]), share(rounding) * length(exact[i]))
        << graph.parameters()[i].name;
}

TEST(Gradient, InBf16IsOffOnlyByItsRounding) {
  expect_bf16_within(noisy_model(smooth_spec("transformer", 32, 0)), 8,
                     [](double rounding) { return rounding; });
}

TEST(Gradient, InBf16AlsoTipsSomeRelusOver) {
  // The share of them that tips is about the rounding, and each changes its whole term of a sum.
  expect_bf16_within(load_model("human"), 48, [](double rounding) { return std::sqrt(rounding); });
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
        const UpdateGroup group = {
            {reference[0]}, {tensor(gradient) / 2}, {reference[2]}, {reference[3]}};
        const Update update = {
            weight, gradient.data(), mean.data(), average.data(), 0.5F, 0.1F, 0.2F, 0.3F};
        if (rule == AdamW) {
          adamw_update(group, 0.1, 0.2, step, 0.95);
          native_adamw_update(update, variance.data(), step, 0.95);
        } else {
          const Orthogonalizer orthogonalizer = rule == Muon ? orthogonalize : orthogonalize_evenly;
          muon_update(group, muon_directions(group, at::kFloat, orthogonalizer), 0.1, 0.2);
          native_muon_update(update, rows, Precision::Fp32, rule == Aurora);
        }
        reference[1].lerp_(reference[0], 0.3);
      }
      // Each of the three steps rounds a weight twice on each side, and moves it by a tenth of a
      // direction. In that, Newton-Schulz magnifies rounding as it does a small singular value: by
      // up to 3.4445^5, or 2^5 for the five or so iterations that Aurora needs to bring these
      // matrices' to 1.
      const double magnified = rule == AdamW ? 4 : rule == Muon ? 485 : 32;
      const double tolerance = 3 * (4 + 0.1 * magnified) * kFp32Rounding;
      EXPECT_TRUE(all_near(weight, from_torch(reference[0]).values, tolerance))
          << rule << " " << rows;
      EXPECT_TRUE(all_near(average, from_torch(reference[1]).values, tolerance))
          << rule << " " << rows;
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
  // Both sides round in each operation, forwards and backwards. One operation's sums of up to a few
  // hundred terms, or its approximate exponential, are good to about eight roundings.
  const double share = 8 * kFp32Rounding * std::sqrt(4 * longest_chain(graph));
  const std::vector<at::Tensor> outputs = forward(graph, torch_parameters(graph, weights), batch);
  for (const Kernels* kernels : available_kernels()) {
    std::vector<Floats> actual;
    trial.natively(Precision::Fp32, *kernels, actual);
    for (size_t i = 0; i < outputs.size(); ++i)
      EXPECT_TRUE(all_near(trial.output(i), from_torch(outputs[i]).values, 1e-4))
          << graph.outputs()[i].name << " on " << kernels->name;
    for (size_t i = 0; i < actual.size(); ++i) {
      // A gradient that is zero, as that of a key's bias is, has only the rounding of the others.
      EXPECT_LE(distance(actual[i], expected[i]), share * (length(expected[i]) + longest / 8))
          << graph.parameters()[i].name << " on " << kernels->name;
    }
  }
}

}  // namespace hunch

#include <ATen/ATen.h>

#include <cmath>
#include <cstdio>
#include <future>

#include "device/checks.h"
#include "model/layers.h"
#include "model/network.h"
#include "runtime/runtime.h"
#include "samples/games.h"
#include "samples/loss_trial.h"
#include "samples/networks.h"
#include "samples/operations.h"
#include "torch/cuda.h"
#include "torch/device.h"
#include "torch/device_executor.h"
#include "torch/forward.h"

namespace hunch {
namespace {

/// Sums in another order are a few roundings apart, and a wrong formula is off by tenths.
constexpr double kFp32Limit = 1e-3;
/// Each product in bf16 is good to 2^-8. Through a network and back that adds up to a few
/// hundredths, and as much again from the ReLUs that it tips over.
constexpr double kHalfLimit = 0.2;

/// Keeps the worst of some comparisons.
class Check {
 public:
  Check(std::string title, double limit) : title_(std::move(title)), limit_(limit) {}

  /// Each is held to the length of the whole expected vector.
  void compare(const std::string& name, const Outputs& actual, const Outputs& expected) {
    double apart = 0;
    double length = 0;
    for (size_t i = 0; i < expected.size(); ++i) {
      for (size_t j = 0; j < expected[i].size(); ++j) {
        apart += std::pow(actual.at(i).at(j) - expected[i][j], 2);
        length += std::pow(expected[i][j], 2);
      }
    }
    const double error = std::isfinite(apart / length) ? std::sqrt(apart / length) : HUGE_VAL;
    ++count_;
    if (error <= worst_) return;
    worst_ = error;
    worst_name_ = name;
  }

  bool report() const {
    const bool passed = worst_ <= limit_;
    fmt::print("{:<6} {}: {} comparisons, at worst {:.1e} apart{}\n", passed ? "ok" : "FAILED",
               title_, count_, worst_, passed ? "" : ", in " + worst_name_);
    std::fflush(stdout);
    return passed;
  }

 private:
  std::string title_;
  double limit_;
  int count_ = 0;
  double worst_ = 0;
  std::string worst_name_;
};

struct Pass {
  Outputs outputs;
  Outputs gradients;
};

/// The loss is the sum of the outputs, each times a random number.
Pass run_pass(const Graph& graph, const Tensors& weights, const TorchInputs& inputs,
              at::Device device, const ForwardOptions& options) {
  const std::vector<at::Tensor> leaves = torch_parameters(graph, weights, device);
  for (const at::Tensor& leaf : leaves) leaf.requires_grad_(true);
  const std::vector<at::Tensor> outputs = forward(graph, leaves, inputs, options);
  Random random(4);
  at::Tensor loss = at::zeros({}, at::device(device));
  for (const at::Tensor& output : outputs)
    loss =
        loss + output.flatten().dot(at::tensor(random_floats(random, output.numel())).to(device));
  loss.backward();
  std::vector<at::Tensor> gradients;
  gradients.reserve(leaves.size());
  for (const at::Tensor& leaf : leaves)
    gradients.push_back(leaf.grad().defined() ? leaf.grad() : at::zeros_like(leaf));
  return {fetch(outputs), fetch(gradients)};
}

/// Sums of rows and what reads them, on many blocks of a GPU's threads.
std::pair<Graph, Batch> many_rows_of(int width) {
  constexpr int kRows = 5003;
  constexpr int kSlots = 3;
  constexpr int kVocabulary = 200;
  Graph graph({{"slots", {Axis::Batch, kSlots}, true, kVocabulary}});
  const Value x = embedding(graph, "table", "slots", width, 1);
  graph.output("layer", normalize(graph, "layer", x, NormKind::Layer));
  graph.output("rms", normalize(graph, "rms", x, NormKind::Rms));
  graph.output("biased", dense(graph, "up", dense(graph, "down", x, 8), width));
  Batch batch = {{.batch = kRows}, {Column{}}};
  Random random(width);
  for (int i = 0; i < kRows * kSlots; ++i) {
    const bool empty = i % kSlots > 0 && random.chance(0.5);
    batch.columns[0].ints.push_back(empty ? -1 : random.below(kVocabulary));
  }
  return {std::move(graph), std::move(batch)};
}

/// The device takes training's way, with packed inputs and fused attention. The CPU takes neither.
bool check_passes(at::Device device, at::ScalarType dtype, const char* precision, double limit) {
  const auto compare = [&](Check& check, const std::string& name, const Graph& graph,
                           const Batch& batch) {
    const Tensors weights = noisy_weights(graph, 1);
    const Pass expected =
        run_pass(graph, weights, torch_inputs(graph, batch, at::kFloat), at::kCPU, {});
    const PackedInputs packed(graph, batch, dtype, device.is_cuda());
    const Pass actual = run_pass(graph, weights, packed.unpack(device), device,
                                 {.dtype = dtype, .fused_attention = true});
    check.compare(name, actual.outputs, expected.outputs);
    check.compare("the gradients of " + name, actual.gradients, expected.gradients);
  };
  Check operations(fmt::format("every operation and its gradient in {}", precision), limit);
  for (const auto& [name, graph] : graphs_with_every_operation(true))
    compare(operations, name, graph, batch_for_operations());
  for (const int width : {7, 64, 96, 130, 128, 640, 1024, 1028}) {
    if (device.is_cpu() && width > 64) break;
    const auto [graph, batch] = many_rows_of(width);
    compare(operations, fmt::format("many rows of {}", width), graph, batch);
  }
  Check losses(fmt::format("every loss and its gradient in {}", precision), limit);
  for (const ModelSpec& spec : specs_with_every_loss()) {
    const LossTrial trial(spec, {.result_ramp_plies = 9, .policy_temperature = 50});
    compare(losses, spec.encoder + " " + spec.policy, trial.objective.graph, trial.batch);
  }
  const bool passed = operations.report();
  return losses.report() && passed;
}

/// Sizes come again with other positions, and there are more of them than recordings are kept.
bool check_predictions(const std::string& device, std::optional<Precision> precision,
                       const char* name, double limit) {
  const ModelSpec spec = spec_with({"trunk=pieces", "width=32", "depth=2", "time_head=true"});
  const Graph graph = build_network(spec, *make_encoder(spec)).for_play();
  const Tensors weights = noisy_weights(graph, 1);
  const auto on_cpu = make_runtime(graph, weights, {});
  const auto on_device = executors_on(device, precision)(graph, weights);
  Check check(fmt::format("{} predictions in {}",
                          find_device(device).is_cuda() ? "recorded" : "padded", name),
              limit);
  for (int turn = 0; turn < 4 * static_cast<int>(kMostRecordings); ++turn) {
    const int positions = 1 + turn % 24;
    const Batch batch = random_batch(spec, positions, turn);
    Outputs expected;
    Outputs actual;
    on_cpu->run(batch, expected);
    // CUDA's libraries are set up for each thread, and a model may be asked from any.
    const auto ask = [&] { on_device->run(batch, actual); };
    std::async(turn % 7 == 6 ? std::launch::async : std::launch::deferred, ask).get();
    check.compare(fmt::format("a batch of {}", positions), actual, expected);
  }
  return check.report();
}

/// NCCL takes no two ranks on one GPU, so this shows only that it starts and leaves a sum whole.
bool check_one_rank(at::Device device) {
  const at::Tensor given = at::arange(1000, at::device(device).dtype(at::kFloat));
  const std::array sums = {given.clone()};
  cuda::connect(device, 0, 1, [](std::string_view own) { return std::string(own); })(sums);
  Check check("NCCL's sum over one rank", 0);
  check.compare("the sum", fetch(sums), fetch({&given, 1}));
  return check.report();
}

}  // namespace

bool check_arithmetic(const std::string& device) {
  use_one_torch_thread();
  const at::Device found = find_device(device);
  std::vector<bool> passed = {check_passes(found, at::kFloat, "fp32", kFp32Limit),
                              check_passes(found, at::kHalf, "fp16", kHalfLimit),
                              check_predictions(device, Precision::Fp32, "fp32", kFp32Limit),
                              check_predictions(device, {}, "fp16", kHalfLimit)};
  if (supports_bf16(found)) {
    passed.push_back(check_passes(found, at::kBFloat16, "bf16", kHalfLimit));
    passed.push_back(check_predictions(device, Precision::Bf16, "bf16", kHalfLimit));
  }
  if (found.is_cuda()) passed.push_back(check_one_rank(found));
  return std::ranges::count(passed, false) == 0;
}

}  // namespace hunch

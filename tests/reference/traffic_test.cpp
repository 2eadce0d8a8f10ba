// What a GPU would wait for, counted on the CPU: bytes, launches, and waits for results.
#include <ATen/ATen.h>
#include <ATen/record_function.h>
#include <torch/csrc/autograd/function.h>

#include <map>

#include "eval/measures/measurements.h"
#include "eval/runner.h"
#include "model/preset.h"
#include "play/policy.h"
#include "support/learning.h"
#include "torch/device_executor.h"
#include "torch/forward.h"
#include "train/cluster.h"
#include "train/validator.h"

namespace hunch {
namespace {

using Calls = std::map<std::string, int, std::less<>>;

/// The calls that `work` makes to LibTorch on this thread, by name. With `outermost`, those that
/// they make in turn are left out: on a GPU, a list form is one launch, where a CPU has a loop.
Calls calls_of(const std::function<void()>& work, bool outermost = false) {
  static Calls calls;
  static int depth = 0;
  static bool all = false;
  calls.clear();
  all = !outermost;
  const auto begin = [](const at::RecordFunction& call) -> std::unique_ptr<at::ObserverContext> {
    if (depth++ == 0 || all) ++calls[call.name()];
    return nullptr;
  };
  const auto end = [](const at::RecordFunction&, at::ObserverContext*) { --depth; };
  const auto handle = at::addThreadLocalCallback(at::RecordFunctionCallback(begin, end));
  work();
  at::removeCallback(handle);
  return calls;
}

int sum_of(const Calls& calls) {
  int sum = 0;
  for (const auto& [name, count] : calls) sum += count;
  return sum;
}

class Traffic : public Learning {
 protected:
  Traffic() { config.train.device = "libtorch"; }

  std::unique_ptr<Backend> make_backend() {
    objective.emplace(make_objective());
    frozen.assign(objective->graph.parameters().size(), false);
    return cluster().make_backend({*objective, config.train, frozen, ranks},
                                  noisy_weights(objective->graph, 0));
  }

  std::optional<Objective> objective;
  std::vector<bool> frozen;
  Ranks ranks;
  ThreadPool alone{1};
};

TEST_F(Traffic, PackedInputsExpandToThePlainOnes) {
  for (const char* preset : {"hunch", "chessbook-mini", "chess-gpt-moves"}) {
    const ModelSpec spec = preset_spec(preset);
    const Graph graph = build_network(spec, *make_encoder(spec));
    const Batch batch = random_batch(spec, 5, 1);
    for (const at::ScalarType dtype : {at::kFloat, at::kBFloat16}) {
      const TorchInputs plain = torch_inputs(graph, batch, dtype);
      const TorchInputs expanded = PackedInputs(graph, batch, dtype).unpack(at::kCPU);
      for (Value i = 0; i < std::ssize(plain.tensors); ++i) {
        if (!plain.tensors[i].defined() || !graph.is_read(i)) continue;
        EXPECT_EQ(expanded.tensors[i].scalar_type(), plain.tensors[i].scalar_type());
        // Only the packed ones are padded in fp32.
        const int64_t length = (dtype == at::kFloat ? plain : expanded).tensors[i].numel();
        EXPECT_TRUE(expanded.tensors[i].slice(0, 0, length).equal(plain.tensors[i])) << preset << i;
        EXPECT_FALSE(expanded.tensors[i].slice(0, length).any().item<bool>()) << preset << i;
      }
    }
  }
}

TEST_F(Traffic, APositionTakesAFewKilobytes) {
  for (const auto& [preset, most] :
       {std::pair{"chessbook", 3000}, {"chess-gpt-30m", 1000}, {"hunch", 14'000}}) {
    config = {};
    read_settings(load_preset(preset), config);
    config.data.filter = {};
    config.train.device = "libtorch";
    config.train.micro_batch = 48;
    encoder = make_encoder(config.model);
    const Objective made = make_objective();
    const PackedInputs packed(made.graph, load(0, 48).at(0).batch, at::kBFloat16);
    EXPECT_LT(packed.bytes() / 48, most) << preset;
  }
}

TEST_F(Traffic, AStepWaitsOnceHoweverManySlicesItHas) {
  config.model.time_head = true;
  const auto backend = make_backend();
  const std::vector<Examples> slices = load(0, 48);
  ASSERT_EQ(slices.size(), 3U);
  Metrics metrics;
  Calls calls = calls_of([&] { backend->sum_gradients(slices, 1, metrics); }, true);
  EXPECT_EQ(calls[kWaitName], 1);
  EXPECT_EQ(calls["aten::item"], 0);
  EXPECT_EQ(calls_of([&] { backend->evaluate(slices); })[kWaitName], 1);
}

TEST_F(Traffic, TheOptimizersLaunchesDoNotGrowWithTheNetwork) {
  for (const char* optimizer : {"adamw", "muon", "aurora"}) {
    config.train.optimizer = optimizer;
    const auto launches = [&](int depth) {
      config.model.depth = depth;
      const auto backend = make_backend();
      const Change change = {1, 1, 0.5, {frozen.size(), Rates{0.1, 0}}};
      return sum_of(calls_of([&] { backend->update(change); }, true));
    };
    EXPECT_EQ(launches(2), launches(8)) << optimizer;
  }
}

TEST_F(Traffic, NoGradientIsAddedUpForEmptySlots) {
  Graph graph({{"slots", {Axis::Batch, 2}, true, 100}});
  graph.output("sum", graph.embed(graph.parameter({"table", {100, 4}}), graph.input("slots")));
  const at::Tensor table = at::ones({100, 4}).requires_grad_(true);
  const Batch batch = {{.batch = 2}, {{.floats = {}, .ints = {7, -1, -1, -1}}}};
  const at::Tensor sum = forward(graph, {&table, 1}, batch)[0];
  // The gradient of the table with its row of zeros, as it comes out of the look-up.
  auto step = sum.grad_fn();
  while (!step->name().starts_with("EmbeddingBag")) step = step->next_edge(0).function;
  const at::Tensor with_padding = (*step)({at::ones({2, 4})})[0];
  EXPECT_EQ(with_padding[0].abs().sum().item<float>(), 0);
  EXPECT_EQ(with_padding.sum().item<float>(), 4);
}

TEST_F(Traffic, AMeasurementGoesThroughADeviceInBatches) {
  const PredictorOptions options = {.make_executor = executors_on("libtorch", Precision::Fp32),
                                    .device = "libtorch"};
  Subjects subjects;
  subjects.models.push_back(make_predictor(noisy_model(config.model), "noise", options));
  const TestSet set =
      PositionChoice{.inputs = {config.data.paths[0]}, .filter = {}, .sample = {}, .threads = 1}
          .draw();
  ASSERT_EQ(set.positions(), 48U);
  EXPECT_EQ(calls_of([&] { run_measurement(measure_moves(subjects), set, 1); })[kWaitName], 1);
}

TEST_F(Traffic, PuzzlesAreTriedOnTheDevice) {
  config.train.puzzles =
      folder.write("one.csv", "a,6k1/5ppp/8/8/8/8/1r6/R3K3 b Q - 0 1,b2c2 a1a8,700\n").string();
  const Objective made = make_objective();
  const Learner learner(made, config.train, noisy_weights(made.graph, 0), alone);
  const Validator validator(config, *data, *encoder, made, alone, ranks);
  EXPECT_EQ(calls_of([&] { validator.measure(learner, 48); })[kWaitName], 1);
}

}  // namespace
}  // namespace hunch

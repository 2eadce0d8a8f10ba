#include "train/run_estimate.h"

#include <cmath>

#include "model/network.h"
#include "runtime/tape.h"
#include "train/growth.h"
#include "util/os/cpu.h"
#include "util/os/system.h"
#include "util/stopwatch.h"

namespace hunch {
namespace {

Sizes sizes_of_example(const Encoder& encoder) {
  return sizes_of_position(encoder, encoder.row_per_move() ? 1 : 32);
}

/// A model of whole games learns from all of a game's positions in one pass.
double positions_in_example(const Encoder& encoder) {
  return encoder.reads_whole_game() ? static_cast<double>(sizes_of_example(encoder).sequence) : 1;
}

double kept_floats(const Graph& graph, const Encoder& encoder) {
  return static_cast<double>(TrainingPlan::memory_for(graph, sizes_of_example(encoder)));
}

/// For Newton-Schulz, in each step.
double optimizer_flops(const Graph& graph, const TrainConfig& train) {
  const double rounds = equals_ignoring_case(train.optimizer, "adamw")    ? 0
                        : equals_ignoring_case(train.optimizer, "aurora") ? 24
                                                                          : 5;
  double flops = 0;
  for (const Parameter& parameter : graph.parameters()) {
    if (!parameter.hidden_matrix) continue;
    const auto [small, large] = std::minmax(parameter.shape[0].size, parameter.shape[1].size);
    flops += rounds * 2 * static_cast<double>(small * small * (2 * large + small));
  }
  return flops;
}

/// In fp32 on one core: the best of many short trials, which other work on the machine cannot
/// spoil.
double peak_rate() {
  double best = 0;
  for (int trial = 0; trial < 50; ++trial) {
    float sink = 1;
    const Stopwatch stopwatch;
    const double operations = default_kernels().peak_loop(Precision::Fp32, 20'000, &sink);
    best = std::max(best, operations / stopwatch.seconds());
  }
  return best;
}

/// The operations to learn from one position: a forward pass, and twice that backwards.
double training_flops(const Graph& graph, const Encoder& encoder) {
  return 3 * static_cast<double>(graph.flops(sizes_of_example(encoder))) /
         positions_in_example(encoder);
}

/// The time to learn from one position, in fp32 operations at the peak rate.
double cost_of_position(const Graph& graph, const Encoder& encoder, const TrainConfig& train) {
  // Rough figures, whose accuracy docs/scaling.md gives: the products' share of the peak, and what
  // a kept value and a parameter cost besides.
  constexpr double kShareOfPeak = 0.7;
  constexpr double kFlopsPerKeptFloat = 120;
  constexpr double kFlopsPerParameter = 400;
  const double flops = training_flops(graph, encoder) + optimizer_flops(graph, train) / train.batch;
  return flops / kShareOfPeak / (cpu_features().bf16 ? 2 : 1) +
         kFlopsPerKeptFloat * kept_floats(graph, encoder) / positions_in_example(encoder) +
         kFlopsPerParameter * static_cast<double>(graph.parameter_count()) / train.batch;
}

}  // namespace

int native_slice(const RunConfig& config, const Encoder& encoder) {
  // Smaller slices stay in the cache better, but each pays for reading the weights and their
  // gradients.
  const Graph graph = build_network(config.model, encoder);
  const auto kept = std::clamp<int64_t>(3 * graph.parameter_count(), 2 << 20, 12 << 20);
  constexpr double kLeast = 4;
  auto size =
      static_cast<int>(std::max(kLeast, static_cast<double>(kept) / kept_floats(graph, encoder)));
  while (config.train.micro_batch % size != 0) --size;
  return size;
}

RunCost::RunCost(const RunConfig& config) {
  const auto encoder = make_encoder(config.model);
  for (const GrowthStage& stage : stages_of(config)) {
    const Graph graph = build_network(stage.spec, *encoder);
    stages_.push_back({stage.begin, stage.end, training_flops(graph, *encoder),
                       cost_of_position(graph, *encoder, config.train)});
  }
}

double RunCost::sum(double Stage::* each, double positions) const {
  double total = 0;
  for (const Stage& stage : stages_)
    total += (std::clamp(positions, stage.begin, stage.end) - stage.begin) * stage.*each;
  return total;
}

double RunCost::positions_for(double budget) const {
  double positions = 0;
  for (const Stage& stage : stages_)
    positions +=
        std::clamp((budget - work(stage.begin)) / stage.work, 0.0, stage.end - stage.begin);
  return positions;
}

Json estimate_run(const RunConfig& config, double positions, const RunHardware& hardware) {
  constexpr double kProgramBytes = 30e6;
  const TrainConfig& train = config.train;
  const auto encoder = make_encoder(config.model);
  const int busy = std::clamp(train.batch / train.micro_batch, 1, hardware.threads);

  if (positions == 0) positions = static_cast<double>(train.steps) * train.batch;
  const RunCost cost(config);
  const double peak = busy * peak_rate();
  if (positions == 0)
    positions = train.minutes > 0 ? cost.positions_for(60 * train.minutes * peak) : 1e6;
  const double seconds = cost.work(positions) / peak;

  const Graph graph = build_network(stage_at(config, positions).spec, *encoder);
  const auto parameters = static_cast<double>(graph.parameter_count());
  const double floats = kept_floats(graph, *encoder);
  const double flops = cost.flops(positions);
  // The weights, their average, two moments and two packings; gradients; three copies on saving.
  const double copies = 6 + (busy + 1) + 3 * 4;
  const double activations = 1.3 * floats * native_slice(config, *encoder) * busy;
  Json estimate = {
      {"positions", std::llround(positions)},
      {"flops", flops},
      {"threads", hardware.threads},
      {"positions_per_second", positions / seconds},
      {"seconds", seconds},
      {"memory_bytes", std::llround(kProgramBytes + 4 * (copies * parameters + activations))},
      // Five copies in fp32 and one in bf16, and the activations with their gradients.
      {"gpu_memory_bytes", std::llround(22 * parameters + 4 * floats * train.micro_batch)}};
  if (hardware.gpu_tflops > 0) estimate["gpu_seconds"] = flops / (1e12 * hardware.gpu_tflops);
  return estimate;
}

}  // namespace hunch

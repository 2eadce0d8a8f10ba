#include "device/checks.h"
#include "model/preset.h"
#include "train/examples/prefetcher.h"
#include "train/examples/training_data.h"
#include "train/learning/learner.h"
#include "util/os/system.h"
#include "util/stopwatch.h"
#include "util/toml.h"

namespace hunch {
namespace {

constexpr std::array<std::string_view, kOpCount> kOpNames = {"input",
                                                             "parameter",
                                                             "indices",
                                                             "linear",
                                                             "matmul",
                                                             "norm",
                                                             "attention",
                                                             "piece_attention",
                                                             "activate",
                                                             "add",
                                                             "multiply",
                                                             "scale",
                                                             "embed",
                                                             "gather",
                                                             "mean",
                                                             "reshape",
                                                             "concat",
                                                             "slice",
                                                             "move_log_softmax",
                                                             "detach",
                                                             "dropout",
                                                             "neighbours",
                                                             "causal_convolution",
                                                             "scan",
                                                             "log_softmax",
                                                             "sum",
                                                             "clamp",
                                                             "exp",
                                                             "log_beta"};
static_assert(kOpNames[static_cast<size_t>(Op::LogBeta)] == "log_beta");

/// network.json lists the nodes, and numbers.bin has the values of those that read no other.
void write_network(const Graph& graph, const Tensors& weights, const Batch& batch,
                   const fs::path& folder) {
  File numbers(folder / "numbers.bin", File::Mode::Replace);
  const auto write = [&](const auto& values) {
    numbers.write({reinterpret_cast<const char*>(values.data()), values.size() * sizeof values[0]});
  };
  Json nodes = Json::array();
  for (const Node& node : graph.nodes()) {
    nodes.push_back({{"op", kOpNames[static_cast<size_t>(node.op)]},
                     {"inputs", node.inputs},
                     {"shape", resolve(node.shape, batch.sizes)},
                     {"integer", node.integer},
                     {"index", node.index},
                     {"size", node.size},
                     {"scalar", node.scalar},
                     {"activation", kActivationNames[static_cast<size_t>(node.activation)]},
                     {"norm", kNormNames[static_cast<size_t>(node.norm)]},
                     {"causal", node.causal},
                     {"transposed", node.transposed},
                     {"precise", node.precise},
                     {"hidden_matrix",
                      node.op == Op::Parameter && graph.parameters()[node.index].hidden_matrix}});
    if (node.op == Op::Indices) write(node.indices);
    if (node.op == Op::Parameter) write(weight_for(weights, graph.parameters()[node.index]).values);
    if (node.op == Op::Input)
      node.integer ? write(batch.columns[node.index].ints)
                   : write(batch.columns[node.index].floats);
  }
  const Json network = {{"nodes", nodes},
                        {"positions", batch.sizes.batch},
                        {"loss", graph.output_value(kLossOutput)}};
  write_file_atomically(folder / "network.json", to_text(network));
}

}  // namespace

Json time_steps(const std::string& preset, std::span<const std::string> assignments,
                const fs::path& folder) {
  constexpr double kSeconds = 2;
  constexpr double kWarmingSeconds = 0.5;
  keep_freed_memory();
  const RunConfig config = resolve_config(preset_with(preset, assignments));
  const TrainConfig& train = config.train;
  const TrainingData data(config.data, folder / "data", thread_count());
  const auto encoder = make_encoder(config.model);
  const Objective objective(config.model, train.losses, *encoder);
  const Loader loader(data.train(), *encoder, config, objective, 0, true);
  ThreadPool pool(thread_count());
  const Tensors weights = initial_weights(objective.graph, 0);
  Learner learner(objective, train, weights, pool);

  const auto load = [&](uint64_t step, ThreadPool& threads) {
    std::vector<Examples> batches = loader.load(step * train.batch, train.batch, threads);
    learner.stage(batches, threads);
    return batches;
  };
  Prefetcher examples(load, pool.size(), loader.tasks_in(train.batch));
  int64_t steps = 0;
  double waited = 0;
  // The last update is still running when the clock starts, as another is when it stops.
  const auto rate_over = [&](double seconds) {
    const Stopwatch running;
    const int64_t first = steps;
    waited = 0;
    while (running.seconds() < seconds) {
      const Stopwatch waiting;
      examples.fill();
      const std::vector<Examples> batches = examples.take();
      waited += waiting.seconds();
      examples.fill();
      learner.train(batches, ++steps, 0.01);
    }
    return static_cast<double>((steps - first) * train.batch) / running.seconds();
  };
  // The first step sets the libraries up, and those after it are recorded.
  while (steps < 2) rate_over(kWarmingSeconds);
  rate_over(kWarmingSeconds);
  const double rate = rate_over(kSeconds);
  const double waiting_share = waited / kSeconds;

  // The loss of these weights shows that the other network is the same one.
  const std::vector<Examples> sample = loader.load(0, train.micro_batch, pool);
  const Batch& batch = sample.at(0).batch;
  write_network(objective.graph, learner.averaged_weights(), batch, folder);
  constexpr double kPassesInAStep = 3;
  return {{"positions_per_second", rate},
          {"waiting_for_examples", waiting_share},
          {"flops_per_position", kPassesInAStep *
                                     static_cast<double>(objective.graph.flops(batch.sizes)) /
                                     static_cast<double>(batch.sizes.batch)},
          {"loss", learner.evaluate(sample).means().at("loss")},
          {"parameters", objective.graph.parameter_count()},
          {"precision", train.precision},
          {"optimizer", train.optimizer}};
}

}  // namespace hunch

#pragma once

#include <cmath>

#include "model/network.h"
#include "samples/networks.h"
#include "support/support.h"
#include "train/examples/training_data.h"
#include "train/learning/learner.h"

namespace hunch {

/// Four short games, and a small network to learn them.
class Learning : public testing::Test {
 protected:
  Learning() {
    Random random(10);
    std::string text;
    // Every move takes a tenth of the clock.
    std::vector<std::optional<double>> clocks = {100, 100};
    while (clocks.size() < 12) clocks.emplace_back(0.9 * *clocks[clocks.size() - 2]);
    for (int i = 0; i < 4; ++i)
      text += write_pgn(random_game(random, 12), {{"TimeControl", "100+0"}},
                        i % 2 == 0 ? Result::WhiteWins : Result::Unknown, clocks);
    config.data.paths = {folder.write("games.pgn", text).string()};
    config.data.validation = 0;
    config.model = {.width = 16, .depth = 1, .heads = 2, .policy_width = 32};
    config.train.micro_batch = 16;
    config.train.precision = "fp32";
    config.train.ema = 0;
    data.emplace(config.data, folder / "data", 1);
  }

  Objective make_objective() const { return {config.model, config.train.losses, *encoder}; }

  std::vector<Examples> load(uint64_t first, uint64_t count, bool augment = false) {
    const Objective objective = make_objective();
    return Loader(data->train(), *encoder, config, objective, 0, augment).load(first, count, pool);
  }

  /// The target or the encoder's input of that name.
  const Column& column(const Examples& examples, std::string_view name) const {
    const Graph graph = make_objective().graph;
    return examples.batch.columns[graph.node(graph.input(name)).index];
  }

  Tensors weights_after(int steps, int threads) {
    const Objective objective = make_objective();
    const Graph& graph = objective.graph;
    ThreadPool workers(threads);
    Learner learner(objective, config.train, noisy_weights(graph, 0), workers);
    for (int step = 1; step <= steps; ++step) learner.train(load(0, 48), step, 1);
    return learner.averaged_weights();
  }

  /// How far two results are apart, as a share of how far they have come. Single weights would not
  /// do: Adam takes a full step on a gradient that is all rounding.
  double disagreement(const Tensors& one, const Tensors& other) const {
    double apart = 0;
    double moved = 0;
    for (const auto& [name, start] : noisy_weights(build_network(config.model, *encoder), 0)) {
      for (size_t i = 0; i < start.values.size(); ++i) {
        apart += std::pow(one.at(name).values[i] - other.at(name).values[i], 2);
        moved += std::pow(one.at(name).values[i] - start.values[i], 2);
      }
    }
    return std::sqrt(apart / moved);
  }

  TempFolder folder;
  RunConfig config;
  std::optional<TrainingData> data;
  std::unique_ptr<Encoder> encoder = make_encoder({});
  ThreadPool pool{2};
};

}  // namespace hunch

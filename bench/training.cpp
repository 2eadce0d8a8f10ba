// ./run bench-training: whole steps, loading included, on Hunch's own passes and on LibTorch's.
#include <deque>

#include "contest.h"
#include "eval/speed.h"
#include "model/preset.h"
#include "train/examples/training_data.h"
#include "train/learning/learner.h"
#include "util/os/system.h"

namespace hunch {
namespace {

struct Contestant {
  Contestant(RunConfig given, const TrainingData& data, const Encoder& encoder,
             const Objective& objective, ThreadPool& pool)
      : config(std::move(given)),
        loader(data.train(), encoder, config, objective, 0, true),
        learner(objective, config.train, initial_weights(objective.graph, 0), pool) {}

  RunConfig config;
  Loader loader;
  Learner learner;
  int64_t steps = 0;
};

}  // namespace

void race_training(const std::string& preset, const std::string& precision,
                   const std::vector<std::string>& data) {
  constexpr double kSeconds = 20;
  RunConfig config;
  read_settings(load_preset(preset), config);
  config.data.paths = data;
  config.train.precision = precision;
  // LibTorch takes a device's way, which on the CPU has one thread.
  ThreadPool pool(1);
  const ScratchFolder scratch;
  const TrainingData games(config.data, scratch.path() / "data", thread_count());
  const auto encoder = make_encoder(config.model);
  const Objective objective(config.model, config.train.losses, *encoder);

  std::deque<Contestant> contestants;
  contestants.emplace_back(config, games, *encoder, objective, pool);
  config.train.backend = "libtorch";
  for (const int micro_batch : {64, 128}) {
    config.train.micro_batch = micro_batch;
    contestants.emplace_back(config, games, *encoder, objective, pool);
  }
  const int batch = config.train.batch;
  std::vector<std::function<void()>> tasks;
  tasks.reserve(contestants.size());
  for (Contestant& one : contestants) {
    tasks.emplace_back([&] {
      const auto examples = one.loader.load(one.steps * batch, batch, pool);
      one.learner.train(examples, ++one.steps, 0.1);
    });
  }
  const std::vector<double> seconds = time_in_turn(tasks, kSeconds);

  fmt::print("{} in {} on one thread, positions a second\n", preset,
             config.train.uses_bf16() ? "bf16" : "fp32");
  for (size_t i = 0; i < seconds.size(); ++i) {
    const TrainConfig& train = contestants[i].config.train;
    fmt::print("{:<8} with micro-batches of {:<3} {:7.0f}\n", train.backend, train.micro_batch,
               batch / seconds[i]);
  }
  fmt::print("against the faster of LibTorch's: {:.2f}x\n",
             std::min(seconds[1], seconds[2]) / seconds[0]);
}

}  // namespace hunch

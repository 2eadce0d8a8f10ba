// `hunch bench --data`.
#include "eval/speed.h"
#include "model/preset.h"
#include "train/examples/loader.h"
#include "train/examples/training_data.h"
#include "train/request.h"
#include "util/os/system.h"

namespace hunch {

Json time_loader(const LoaderTrial& trial) {
  keep_freed_memory();
  RunConfig config;
  read_settings(load_preset(trial.preset), config);
  config.data.paths.assign(trial.data.begin(), trial.data.end());
  ThreadPool pool(trial.threads);
  const ScratchFolder scratch;
  const TrainingData data(config.data, scratch.path() / "data", thread_count());
  const auto encoder = make_encoder(config.model);
  const Objective objective(config.model, config.train.losses, *encoder);
  const Loader loader(data.train(), *encoder, config, objective, 0, true);

  const uint64_t count = uint64_t{1024} * trial.threads;
  uint64_t first = 0;
  const std::function<void()> load = [&] {
    loader.load(std::exchange(first, first + count), count, pool);
  };
  const double rate = static_cast<double>(count) / time_in_turn({&load, 1}, trial.seconds)[0];
  return {{"preset", trial.preset},
          {"positions", total(data.train(), &Selection::positions)},
          {"threads", trial.threads},
          {"positions_per_second", std::lround(rate)},
          {"positions_per_second_per_worker", std::lround(rate / trial.threads)}};
}

}  // namespace hunch

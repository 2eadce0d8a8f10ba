// `hunch bench --data`.
#include "model/preset.h"
#include "train/examples/loader.h"
#include "train/examples/prefetcher.h"
#include "train/examples/training_data.h"
#include "train/request.h"
#include "util/os/system.h"
#include "util/stopwatch.h"

namespace hunch {

Json time_loader(const LoaderTrial& trial) {
  keep_freed_memory();
  RunConfig config;
  read_settings(preset_with(trial.preset, trial.assignments), config);
  config.data.paths.assign(trial.data.begin(), trial.data.end());
  const ScratchFolder scratch;
  const TrainingData data(config.data, scratch.path() / "data", thread_count());
  const auto encoder = make_encoder(config.model);
  const Objective objective(config.model, config.train.losses, *encoder);
  const Loader loader(data.train(), *encoder, config, objective, 0, true);

  const uint64_t batch = config.train.batch;
  Prefetcher examples(
      [&](uint64_t step, ThreadPool& pool) { return loader.load(step * batch, batch, pool); },
      trial.threads, loader.tasks_in(batch));
  const Stopwatch running;
  uint64_t loaded = 0;
  do {
    examples.fill();
    examples.take();
    loaded += batch;
  } while (running.seconds() < trial.seconds);
  const double rate = static_cast<double>(loaded) / running.seconds();
  return {{"preset", trial.preset},
          {"positions", total(data.train(), &Selection::positions)},
          {"threads", trial.threads},
          {"positions_per_second", std::lround(rate)},
          {"positions_per_second_per_worker", std::lround(rate / trial.threads)}};
}

}  // namespace hunch

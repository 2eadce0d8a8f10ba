#include "train/run/branch.h"

#include "train/run/checkpoint.h"
#include "train/run/run_folder.h"
#include "util/toml.h"

namespace hunch {
namespace {

RunConfig config_of(const RunFiles& run) {
  RunConfig config;
  read_settings(read_toml(run.config_file()), config);
  return config;
}

RunFiles run_of(const fs::path& checkpoint) {
  const fs::path folder = fs::absolute(checkpoint).parent_path();
  for (const RunFiles& run : {RunFiles{folder}, RunFiles{folder.parent_path()}}) {
    if (fs::exists(run.config_file())) return run;
  }
  fail("{} is not inside a run's folder, which has the settings to go on with",
       checkpoint.string());
}

}  // namespace

void start_branch(const TrainRequest& request) {
  const fs::path file =
      fs::is_directory(request.branch) ? RunFiles{request.branch}.checkpoint() : request.branch;
  if (!fs::exists(file)) fail("there is no checkpoint {}", file.string());
  const RunFiles trunk = run_of(file);
  Checkpoint checkpoint = load_checkpoint(file);
  const int64_t step = checkpoint.run.step;
  RunConfig config = config_of(trunk);

  fs::path folder = fs::absolute(request.folder).lexically_normal();
  if (!folder.has_filename()) folder = folder.parent_path();
  if (fs::exists(folder) && !fs::is_empty(folder)) {
    const RunFiles there{folder};
    if (fs::exists(there.config_file()) && config_of(there).train.branch_step == step) return;
    fail("{} holds something other than a branch from step {}; choose a new or empty folder",
         request.folder.string(), step);
  }
  if (!config.data.curriculum.empty())
    fail("a curriculum depends on the run's length, so it cannot be branched");
  TrainConfig& train = config.train;
  train.steps = request.steps.value_or(step + (step + 3) / 4);
  train.epochs = train.minutes = 0;
  train.keep_every = 0;
  train.branch_step = step;
  train.branch_rate = checkpoint.run.rate;
  if (train.steps <= step)
    fail("--steps counts from the run's start, so it must be above the checkpoint's {}", step);

  // The folder appears whole or not at all.
  const RunFiles partial{fs::path(folder).concat(kPartialSuffix)};
  create_folder(partial.path);
  const std::string metrics = read_file(trunk.metrics()).substr(0, checkpoint.run.metrics_bytes);
  write_file_atomically(partial.metrics(), metrics);
  if (fs::exists(trunk.parent_file()))
    write_file_atomically(partial.parent_file(), read_file(trunk.parent_file()));
  checkpoint.run.stale = 0;
  save_checkpoint(std::move(checkpoint), partial.checkpoint());
  write_file_atomically(partial.config_file(), to_toml(write_settings(config)));
  fs::rename(partial.path, folder);
}

}  // namespace hunch

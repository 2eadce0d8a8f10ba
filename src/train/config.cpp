#include "train/config.h"

#include <algorithm>

#include "model/network.h"
#include "train/start.h"
#include "util/system.h"

namespace hunch {

bool TrainConfig::uses_bf16() const {
  constexpr std::array<std::string_view, 3> kNames = {"fp32", "bf16", "auto"};
  const std::string_view name = kNames[index_of_name("training precision", precision, kNames)];
  return name == "auto" ? cpu_has_bf16() : name == "bf16";
}

Optimizer TrainConfig::hidden_optimizer() const {
  constexpr std::array<std::string_view, 3> kNames = {"muon", "aurora", "adamw"};
  return static_cast<Optimizer>(index_of_name("optimizer", optimizer, kNames));
}

RunConfig resolve_config(const Json& preset) {
  RunConfig config;
  read_settings(preset, config);
  TrainConfig& train = config.train;
  if (config.data.paths.empty()) fail("no games to train on: give --data");
  if (train.steps == 0 && train.epochs == 0 && train.minutes == 0)
    fail("no budget: give --minutes or --steps");
  if (train.steps > 0) train.epochs = 0;
  if (train.steps > 0 || train.epochs > 0) train.minutes = 0;
  if (train.warmup + train.decay > 1)
    fail("train.warmup and train.decay add up to more than the budget");
  train.precision = train.uses_bf16() ? "bf16" : "fp32";

  // Each of these throws on a bad setting, before any work is done.
  train.hidden_optimizer();
  const Filter filter(config.data.filter);
  if (!config.data.split.empty()) Split{.by = config.data.split}.by_time();
  frozen_parameters(train, build_network(config.model, *make_encoder(config.model)));
  return config;
}

double rate_factor(const TrainConfig& config, double progress) {
  const double rising = config.warmup > 0 ? progress / config.warmup : 1;
  const double falling = config.decay > 0 ? (1 - progress) / config.decay : 1;
  return std::clamp(std::min(rising, falling), 0.0, 1.0);
}

}  // namespace hunch

#include "train/config.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "util/os/cpu.h"

namespace hunch {
bool TrainConfig::uses_bf16() const {
  constexpr std::array<std::string_view, 4> kNames = {"fp32", "bf16", "fp16", "auto"};
  const std::string_view name = kNames[index_of_name("training precision", precision, kNames)];
  return name == "auto" ? cpu_features().bf16 : name == "bf16";
}

bool TrainConfig::is_native() const {
  constexpr std::array<std::string_view, 2> kNames = {"native", "libtorch"};
  return index_of_name("training backend", backend, kNames) == 0 &&
         equals_ignoring_case(device, "cpu");
}

Optimizer TrainConfig::hidden_optimizer() const {
  constexpr std::array<std::string_view, 3> kNames = {"muon", "aurora", "adamw"};
  return static_cast<Optimizer>(index_of_name("optimizer", optimizer, kNames));
}

Schedule TrainConfig::rate_schedule() const {
  constexpr std::array<std::string_view, 3> kNames = {"plateau", "cosine", "vaswani"};
  return static_cast<Schedule>(index_of_name("schedule", schedule, kNames));
}

double rate_factor(const TrainConfig& config, double progress, int64_t step) {
  if (config.branch_step > 0) {
    const double done = (static_cast<double>(step - config.branch_step) - 0.5) /
                        static_cast<double>(config.steps - config.branch_step);
    return std::lerp(config.branch_rate, std::min(config.final_rate, config.branch_rate), done);
  }
  const double rising = config.warmup_steps > 0 ? static_cast<double>(step) / config.warmup_steps
                        : config.warmup > 0     ? progress / config.warmup
                                                : 1;
  double falling = config.decay > 0 ? (1 - progress) / config.decay : 1;
  if (config.rate_schedule() == Schedule::Cosine)
    falling = (1 + std::cos(std::numbers::pi * std::min(progress, 1.0))) / 2;
  if (config.rate_schedule() == Schedule::Vaswani) falling = 1 / std::sqrt(rising);
  falling = std::lerp(config.final_rate, 1, std::clamp(falling, 0.0, 1.0));
  return std::clamp(std::min(rising, falling), 0.0, 1.0);
}

}  // namespace hunch

#include "train/examples/mixer.h"

#include <algorithm>

namespace hunch {

Mixer::Mixer(std::span<const Source> sources, const DataConfig& config, uint64_t seed,
             bool weighted, const Sampler::Wanted& wanted) {
  constexpr size_t kRound = 10'000;
  std::vector<double> weights;
  for (const Source& source : sources) {
    if (source.selection.positions() == 0) continue;
    samplers_.emplace_back(source.selection, config, seed + (samplers_.size() << 54), weighted,
                           wanted);
    weights.push_back(source.weight);
  }
  turns_.resize(samplers_.size());
  std::vector<double> due(samplers_.size());
  while (round_.size() < kRound) {
    for (size_t i = 0; i < due.size(); ++i)
      due[i] = (static_cast<double>(turns_[i]) + 0.5) / weights[i];
    const size_t next = std::ranges::min_element(due) - due.begin();
    round_.push_back({next, turns_[next]++});
  }
}

Sampler::Drawn Mixer::draw(uint64_t number, GameRecord& game) const {
  const auto [sampler, earlier] = round_[number % round_.size()];
  return samplers_[sampler].draw(number / round_.size() * turns_[sampler] + earlier, game);
}

}  // namespace hunch

#include "train/examples/mixer.h"

#include <algorithm>

#include "train/examples/single_pass.h"

namespace hunch {

Mixer::Mixer(std::span<const Source> sources, const DataConfig& config, uint64_t seed,
             bool weighted, const Sampler::Wanted& wanted)
    : sources_(sources), wanted_(wanted) {
  constexpr size_t kRound = 10'000;
  std::vector<double> weights;
  for (const Source& source : sources) {
    if (source.selection.positions() == 0) continue;
    samplers_.emplace_back(source.selection, config, seed + (samplers_.size() << 54), weighted,
                           wanted);
    sampled_.push_back(&source);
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
  const uint64_t turn = number / round_.size() * turns_[sampler] + earlier;
  if (!sampled_[sampler]->labels) return samplers_[sampler].draw(turn, game);
  const int ply = sampled_[sampler]->labels(turn, game);
  return {ply, game.label_at(ply)};
}

uint64_t Mixer::draws_of_last_source(uint64_t number) const {
  const auto begun = std::span(round_).first(number % round_.size());
  return number / round_.size() * turns_.back() +
         std::ranges::count(begun, samplers_.size() - 1, &Turn::sampler);
}

void Mixer::keep_distinct_positions(bool whole_games) {
  std::vector<PositionSubset> subsets = distinct_positions(sources_, wanted_, whole_games);
  auto sampler = samplers_.begin();
  for (size_t i = 0; i < sources_.size(); ++i) {
    if (sources_[i].selection.positions() == 0) continue;
    if (subsets[i].size() == 0) {
      fail(
          "data.single_pass leaves nothing of {}: this model cannot learn from its positions, or "
          "they were given before",
          sources_.size() == 1 ? "the data" : fmt::format("path {} of --data", i + 1));
    }
    sampler++->restrict_to(std::move(subsets[i]));
  }
}

uint64_t Mixer::positions() const {
  uint64_t sum = 0;
  for (const Sampler& sampler : samplers_) sum += sampler.pass_length();
  return sum;
}

uint64_t Mixer::first_pass_length() const {
  uint64_t length = UINT64_MAX;
  for (size_t place = 0; place < round_.size(); ++place) {
    const auto [sampler, earlier] = round_[place];
    // A sampler's second pass starts with its draw number `size`, which falls on one of its turns.
    const uint64_t size = samplers_[sampler].pass_length();
    if (size % turns_[sampler] == earlier)
      length = std::min(length, size / turns_[sampler] * round_.size() + place);
  }
  return length;
}

}  // namespace hunch

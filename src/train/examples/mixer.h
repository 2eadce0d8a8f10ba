#pragma once

#include <span>
#include <vector>

#include "train/examples/sampler.h"

namespace hunch {

/// Positions that make up a fixed share of the examples.
struct Source {
  Selection selection;
  double weight = 1;
};

/// Deals example numbers out to sources by their weights, in a fixed and even pattern. So each
/// source goes through its own passes, and an example still depends only on its number.
class Mixer {
 public:
  /// Passes over the sources that have no position. One must have.
  Mixer(std::span<const Source> sources, const DataConfig& config, uint64_t seed, bool weighted,
        const Sampler::Wanted& wanted);

  Sampler::Drawn draw(uint64_t number, GameRecord& game) const;

 private:
  struct Turn {
    size_t sampler;
    uint64_t earlier;  ///< That sampler's turns before this one in the round.
  };

  std::vector<Sampler> samplers_;
  std::vector<uint64_t> turns_;  ///< Of each sampler in a round.
  std::vector<Turn> round_;
};

}  // namespace hunch

#pragma once

#include <span>
#include <vector>

#include "train/examples/sampler.h"

namespace hunch {

/// Gives the game of a draw, and returns the ply of its labelled position.
using LabelDraw = std::function<int(uint64_t number, GameRecord&)>;

/// Positions that make up a fixed share of the examples.
struct Source {
  Selection selection;
  double weight = 1;
  GameHash sketch_hash = GameHash::Identity;  ///< How the trained model remembers these games.
  /// If the selection's positions are labelled during the run: what is drawn in their place.
  LabelDraw labels = {};
};

/// Deals example numbers out to sources by their weights, in a fixed and even pattern. So each
/// source goes through its own passes, and an example still depends only on its number.
class Mixer {
 public:
  /// Skips the sources that have no position, and needs one that has. They must outlive it.
  Mixer(std::span<const Source> sources, const DataConfig& config, uint64_t seed, bool weighted,
        const Sampler::Wanted& wanted);

  Sampler::Drawn draw(uint64_t number, GameRecord& game) const;

  /// How many of the examples before `number` come from the last source that has positions.
  uint64_t draws_of_last_source(uint64_t number) const;

  /// Leaves out the positions that are not wanted, which would be replaced by random ones, and
  /// those that the sources hold more than once. See distinct_positions().
  void keep_distinct_positions(bool whole_games);

  /// How many positions have a turn, in all sources together.
  uint64_t positions() const;
  /// How many examples are drawn before some source starts its second pass.
  uint64_t first_pass_length() const;

 private:
  struct Turn {
    size_t sampler;
    uint64_t earlier;  ///< That sampler's turns before this one in the round.
  };

  std::span<const Source> sources_;
  Sampler::Wanted wanted_;
  std::vector<Sampler> samplers_;
  std::vector<const Source*> sampled_;  ///< By sampler.
  std::vector<uint64_t> turns_;         ///< Of each sampler in a round.
  std::vector<Turn> round_;
};

}  // namespace hunch

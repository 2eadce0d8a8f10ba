#pragma once

#include <cstdint>
#include <vector>

#include "model/losses/objective.h"
#include "train/examples/examples.h"
#include "train/examples/mixer.h"
#include "train/ranks.h"
#include "util/random.h"
#include "util/threads/thread_pool.h"

namespace hunch {

/// Encodes the positions that a Mixer draws.
class Loader {
 public:
  /// `training` weights the positions, and hides history, clocks and ratings at the rates in
  /// `config`.
  Loader(std::span<const Source> sources, const Encoder& encoder, const RunConfig& config,
         const Objective& objective, uint64_t seed, bool training);

  /// Examples `first` to `first + count`, in slices. If the encoder reads whole games, a
  /// game's first position brings all the others, so that there are `count` only on average.
  /// Of several ranks, each gets its own share of them.
  std::vector<Examples> load(uint64_t first, uint64_t count, ThreadPool& pool,
                             const Ranks& ranks = {}) const;

  /// How many threads a load of `count` examples can keep busy on one of the ranks.
  uint64_t tasks_in(uint64_t count, const Ranks& ranks = {}) const {
    return encoder_.reads_whole_game() ? count : (count - 1) / (slice_ * ranks.size) + 1;
  }

  /// From now on, the first `count` examples come in the order of their labels' depths, and are
  /// otherwise the same. That takes four bytes for each.
  void order_by_depth(uint64_t count, ThreadPool& pool);

  /// From now on, a pass draws each position that the model can learn from exactly once.
  void keep_distinct_positions() { mixer_.keep_distinct_positions(encoder_.reads_whole_game()); }
  /// How many positions there are to draw.
  uint64_t positions() const { return mixer_.positions(); }
  /// How many of the examples before `number` come from the last source.
  uint64_t draws_of_last_source(uint64_t number) const {
    return mixer_.draws_of_last_source(number);
  }
  /// An Error if `steps` loads of `batch` examples, from example `first` on, would repeat a
  /// position. Call keep_distinct_positions() first.
  void require_single_pass(uint64_t first, uint64_t steps, uint64_t batch) const;

 private:
  /// The Mixer's number for the example at `place`.
  uint64_t number_at(uint64_t place) const { return place < order_.size() ? order_[place] : place; }
  std::vector<Examples> load_games(uint64_t first, uint64_t count, ThreadPool& pool) const;
  /// `number` decides what is hidden. `targets` has a column for each of the Objective's.
  void append(const GameRecord& record, Sampler::Drawn drawn, uint64_t number, Examples& examples,
              std::span<Column> targets) const;

  Mixer mixer_;
  const Encoder& encoder_;
  const RunConfig& config_;
  const Objective& objective_;
  uint64_t slice_;
  uint64_t seed_;
  bool training_;
  std::vector<uint32_t> order_;
};

}  // namespace hunch

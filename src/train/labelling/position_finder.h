// Choosing the positions that a run has labelled.
#pragma once

#include <unordered_set>

#include "data/selection/selection.h"
#include "predict/predictor.h"
#include "util/random.h"
#include "util/threads/thread_pool.h"

namespace hunch {

/// Some positions of one game. They mostly follow one another, which makes an engine quicker.
struct Stretch {
  GameRecord game;
  std::vector<int> plies;
  std::vector<int> wanted = {};  ///< Those of `plies` that are to get a label.
};

/// Gathers the positions of one batch of labels, each of them once. What it finds depends on its
/// arguments alone, and not on the number of threads.
class PositionFinder {
 public:
  PositionFinder(const Selection& games, uint64_t seed, ThreadPool& pool);

  /// Adds up to `count` positions of the games, which it goes through in one shuffled order after
  /// another. `cursor` says how far that has come.
  void add_from_games(size_t count, uint64_t& cursor);

  /// Adds up to `count` positions that `player` reaches when it plays both sides on from random
  /// positions of the games. `round` decides which.
  void add_from_play(size_t count, const Predictor& player, double temperature, uint64_t round);

  std::span<const Stretch> stretches() const { return stretches_; }

 private:
  using Maker = std::function<std::vector<Stretch>(uint64_t number)>;

  /// Takes new positions from what `make` gives for `first` and the numbers after it, until there
  /// are `count` or `most` numbers are used. Returns how many numbers it has used.
  uint64_t take(size_t count, uint64_t first, uint64_t most, const Maker& make);
  /// Returns how many positions were new, which is at most `count`.
  size_t keep_new(Stretch stretch, size_t count);
  std::vector<Stretch> read_block(uint64_t number) const;
  Stretch play_on(const Predictor& player, double temperature, Random random) const;

  const Selection& games_;
  uint64_t seed_;
  ThreadPool& pool_;
  std::unordered_set<uint64_t> seen_;
  std::vector<Stretch> stretches_;
};

}  // namespace hunch

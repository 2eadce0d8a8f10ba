#pragma once

#include <cstdint>
#include <vector>

#include "data/selection.h"
#include "model/encoder.h"
#include "train/config.h"
#include "util/thread_pool.h"

namespace hunch {

/// A micro-batch with what the network should say about it.
struct Examples {
  Batch batch;
  std::vector<int32_t> first_move;  ///< Where each position's moves start in the batch's list.
  std::vector<int32_t> played;      ///< Where the played move stands in that list.
  std::vector<int32_t> result;      ///< 0 win, 1 draw, 2 loss for the mover; -1 unknown.
};

/// An endless sequence of positions: the selection in one shuffled order after another. Each
/// example depends only on its number and the seed, so a run can resume anywhere.
class Loader {
 public:
  /// `augment` hides history, clocks and ratings at the rates in `config`.
  Loader(const Selection& selection, const Encoder& encoder, const RunConfig& config, uint64_t seed,
         bool augment);

  /// Examples `first` to `first + count`, in micro-batches.
  std::vector<Examples> load(uint64_t first, uint64_t count, ThreadPool& pool) const;

 private:
  void append(uint64_t number, Examples& examples) const;

  const Selection& selection_;
  const Encoder& encoder_;
  const RunConfig& config_;
  uint64_t seed_;
  bool augment_;
};

}  // namespace hunch

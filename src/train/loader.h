#pragma once

#include <cstdint>
#include <vector>

#include "model/encoder.h"
#include "train/sampler.h"
#include "util/thread_pool.h"

namespace hunch {

/// A micro-batch with what the network should say about it.
struct Examples {
  Batch batch;
  std::vector<int32_t> first_move;  ///< Where each position's moves start in the batch's list.
  std::vector<int32_t> played;      ///< Where the played move stands in that list.
  std::vector<int32_t> result;      ///< 0 win, 1 draw, 2 loss for the mover; -1 unknown.
  std::vector<float> result_weight;
  /// For each position, the plies after the played move as 64 * from + to; -1 past the game's end.
  std::vector<int32_t> future;
  /// The played moves whose think time is known, and the share of the clock that each took.
  std::vector<int32_t> timed;
  std::vector<float> think_share;
};

/// Encodes the positions that a Sampler draws.
class Loader {
 public:
  /// `training` weights the positions, and hides history, clocks and ratings at the rates in
  /// `config`.
  Loader(const Selection& selection, const Encoder& encoder, const RunConfig& config, uint64_t seed,
         bool training);

  /// Examples `first` to `first + count`, in micro-batches.
  std::vector<Examples> load(uint64_t first, uint64_t count, ThreadPool& pool) const;

 private:
  void append(uint64_t number, Examples& examples) const;

  Sampler sampler_;
  const Encoder& encoder_;
  const RunConfig& config_;
  uint64_t seed_;
  bool training_;
};

}  // namespace hunch

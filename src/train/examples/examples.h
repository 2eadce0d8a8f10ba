#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "model/encoder.h"
#include "model/value_bins.h"
#include "train/config.h"

namespace hunch {

struct TorchInputs;

/// A slice of a micro-batch, with what the network should say about it. A row is a place in the
/// batch's list of moves.
struct Examples {
  Batch batch;
  std::shared_ptr<const TorchInputs> staged;  ///< The batch again, if it is ready for a device.
  uint64_t first_number = 0;                  ///< Of the first example, within the run.
  std::vector<size_t> bands;        ///< Each mover's rating_band(), if metrics are wanted by band.
  double depths = 0;                ///< Of the labels, added up.
  std::vector<int32_t> first_move;  ///< The row at which each position's moves start.
  /// The row of each position's played or best move; -1 if it has none.
  std::vector<int32_t> played;
  /// The policy's target. The shares of one position add up to 1.
  std::vector<int32_t> policy_rows;
  std::vector<float> policy_shares;
  /// That move's parts, from White's side; -1 if there is none.
  std::vector<int32_t> from_square;
  std::vector<int32_t> to_square;
  std::vector<int32_t> square_pair;
  std::vector<int32_t> promotion;
  std::vector<int32_t> token;  ///< Its move_token(), from the side that the encoder takes.

  std::vector<int32_t> result;  ///< 0 win, 1 draw, 2 loss for the mover; -1 unknown.
  std::vector<float> result_weight;
  /// For each position, the plies after the played move as 64 * from + to; -1 past the game's end.
  std::vector<int32_t> future;
  /// The played moves whose think time is known, and the share of the clock that each took.
  std::vector<int32_t> timed;
  std::vector<float> think_share;

  /// The positions that have a score, and its squashed_value().
  std::vector<int32_t> valued;
  std::vector<float> values;
  /// The rows that have a score, and a target for each that is as wide as the action-value head.
  std::vector<int32_t> scored;
  std::vector<float> scored_weights;
  std::vector<float> scored_targets;

  /// For each of the side heads, its name and its targets.
  std::vector<std::pair<std::string, std::vector<float>>> side_targets;
};

}  // namespace hunch

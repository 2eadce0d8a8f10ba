#pragma once

#include <memory>
#include <vector>

#include "graph/executor.h"

namespace hunch {

class PackedInputs;

/// A slice of a micro-batch. A row is a place in the batch's list of moves.
struct Examples {
  Batch batch;  ///< The encoder's columns, then the Objective's targets.
  std::shared_ptr<const PackedInputs>
      staged;                 ///< In place of the columns, once ready for a device.
  uint64_t first_number = 0;  ///< Of the first example, within the run.

  // The rest is for the metrics.

  std::vector<int32_t> first_move;  ///< The row at which each position's moves start.
  /// The row of each position's played or best move; -1 if it has none.
  std::vector<int32_t> played;
  std::vector<size_t> bands;  ///< Each mover's rating_band(), if metrics are wanted by band.
  double depths = 0;          ///< Of the labels, added up.
};

}  // namespace hunch

#pragma once

#include <cstdint>

#include "data/inputs.h"
#include "predict/predictor.h"
#include "util/json.h"

namespace hunch {

/// How well predictions match the moves that were played.
struct MoveMatching {
  uint64_t positions = 0;
  uint64_t top1 = 0;
  uint64_t top5 = 0;
  double log_loss = 0;  ///< The sum, in nats.

  void add(const Prediction& prediction, Move played);
  void add(const MoveMatching& other);

  /// Rates and means, which are null without positions.
  Json to_json() const;
};

/// The plies of a game from `begin` up to `end`.
struct PlyRange {
  int begin = 0;
  int end = 0;

  bool contains(int ply) const { return ply >= begin && ply < end; }
};

/// What the Maia protocol counts: no bullet, nothing in the first ten plies, and nothing once a
/// clock has shown under 30 seconds.
PlyRange maia_protocol_plies(const GameRecord& game);

struct MovesReport {
  uint64_t games = 0;
  MoveMatching all;
  MoveMatching maia_protocol;
  ImportReport import;
};

MovesReport evaluate_moves(const Predictor& predictor, const Inputs& inputs, const Filter& filter,
                           Part part, int threads);

}  // namespace hunch

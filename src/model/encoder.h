#pragma once

#include <memory>
#include <vector>

#include "chess/context.h"
#include "chess/game.h"
#include "chess/movegen.h"
#include "model/executor.h"

namespace hunch {

struct ModelSpec;

/// Turns a game so far into a network's inputs. Training and play share it.
///
/// Stored models depend on every value that an encoder gives. To change one, add an encoder or a
/// switch in the spec.
class Encoder {
 public:
  virtual ~Encoder() = default;

  virtual std::vector<InputSpec> inputs() const = 0;

  /// Whether the network needs a pass for each move, so that each is a row of the batch.
  virtual bool row_per_move() const { return false; }

  /// Adds the current position of `game`, whose legal moves are `moves`, to `batch`. Rows for moves
  /// are in the order of `moves`. Safe to call from many threads at once.
  virtual void append(const Game& game, const Context& context, const MoveList& moves,
                      Batch& batch) const = 0;
};

std::unique_ptr<Encoder> make_encoder(const ModelSpec& spec);

}  // namespace hunch

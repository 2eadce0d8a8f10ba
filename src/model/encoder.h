#pragma once

#include <memory>
#include <vector>

#include "chess/context.h"
#include "chess/game.h"
#include "chess/movegen.h"
#include "graph/executor.h"
#include "util/registry.h"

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

  /// Whether its tokens are the moves of a game. A batch then holds positions of one game under one
  /// context, and they share those tokens.
  virtual bool reads_whole_game() const { return false; }

  /// Whether it shows Context::result.
  virtual bool reads_result() const { return false; }

  /// The side that plays up the board in what it shows.
  virtual Color point_of_view(Color /*mover*/) const { return White; }

  /// Where the 64 squares start among its tokens.
  virtual int first_square() const { return 0; }

  /// Adds the current position of `game`, whose legal moves are `moves`, to `batch`. Rows for moves
  /// are in the order of `moves`. Safe to call from many threads at once.
  virtual void append(const Game& game, const Context& context, const MoveList& moves,
                      Batch& batch) const = 0;
};

using EncoderMaker = std::unique_ptr<Encoder> (*)(const ModelSpec&);

/// By `model.encoder`.
Registry<EncoderMaker>& encoders();

std::unique_ptr<Encoder> make_encoder(const ModelSpec& spec);

}  // namespace hunch

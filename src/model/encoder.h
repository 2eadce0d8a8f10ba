#pragma once

#include <memory>
#include <vector>

#include "chess/context.h"
#include "chess/game.h"
#include "chess/movegen.h"
#include "graph/executor.h"

namespace hunch {

struct ModelSpec;

/// Tokens on their way through the network.
struct Stream {
  Value tokens;  ///< [batch, tokens, width], or [rows, width] with `owners`.
  /// [batch, width]: ratings, clocks and the like, if the encoder gives them.
  std::optional<Value> condition;
  int first_square = 0;  ///< Where the 64 squares start among the tokens.
  /// [rows]: the position that each token belongs to, where their number varies.
  std::optional<Value> owners = {};
};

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

  /// If its tokens are the moves of a game: how many plies of each game it learns from. Otherwise
  /// 0.
  virtual int plies_of_game() const { return 0; }

  /// Then a batch holds positions of one game under one context, and they share their tokens.
  bool reads_whole_game() const { return plies_of_game() > 0; }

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

  /// Makes its inputs into the trunk's tokens. By default, it embeds the input named `tokens` and
  /// adds learned positions.
  virtual Stream embed(Graph& graph, const ModelSpec& spec) const;

  /// Builds all that reads its inputs. By default that is embed(), the spec's trunk and its heads.
  /// An encoder for published weights, which fix every layer, builds a network of its own.
  virtual void build(Graph& graph, const ModelSpec& spec) const;
};

/// The one that `model.encoder` names.
std::unique_ptr<Encoder> make_encoder(const ModelSpec& spec);

}  // namespace hunch

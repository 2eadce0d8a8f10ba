#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "data/records/game_record.h"
#include "model/encoder.h"
#include "model/losses/settings.h"
#include "model/spec.h"

namespace hunch {

/// [1]: the weighted losses, summed over a batch's positions. Training descends on it.
inline constexpr std::string_view kLossOutput = "loss";
/// For each of Objective::losses, its sum and its count.
inline constexpr std::string_view kTotalsOutput = "loss_totals";

/// A position that is being made into an example.
struct TrainingPosition {
  const GameRecord& record;  ///< The whole game, with what came after.
  int ply;
  const Game& game;
  const MoveList& moves;             ///< Those that have rows in the batch.
  Color side;                        ///< That the encoder sees the board from.
  const Label* label;                ///< Null where the played move is what to learn.
  std::optional<Move> move;          ///< The played or best one, if there is one.
  std::optional<float> think_share;  ///< Of the clock, where the played move's time is known.
  int32_t row;                       ///< Among the batch's positions.
  int32_t first_move;                ///< Where its moves start in the batch's list of them.
  bool mirrored = false;             ///< Whether `game` and the moves are, unlike the record.

  int32_t row_of(Move legal) const { return first_move + moves.index_of(legal); }

  /// What was played this many plies after the played move, on the board as `game` has it.
  std::optional<Move> later_move(int plies) const {
    if (label != nullptr || ply + plies >= record.info.plies) return std::nullopt;
    return mirrored ? record.moves[ply + plies].mirrored() : record.moves[ply + plies];
  }
};

/// An input of the losses.
struct Target {
  std::string name;
  std::function<void(const TrainingPosition&, Column&)> append;
};

/// A network with its losses, as one graph, and the way to make the targets that they read.
struct Objective {
  Objective(const ModelSpec& spec, const LossSettings& settings, const Encoder& encoder);

  /// Whether any head can learn from the label. Null stands for a played move.
  bool learns_from(const Label* label) const;

  Graph graph;
  /// The graph's inputs after the encoder's.
  std::vector<Target> targets;
  /// Their names in the metrics, such as "policy_loss".
  std::vector<std::string> losses;
  std::vector<bool (*)(const Label&)> label_tests;
  /// Whether a target may take squares from the record, which a mirrored position does not match.
  bool reads_squares_of_record = false;
};

}  // namespace hunch

// What an engine, a puzzle or a solved ending says about a position.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "chess/pgn.h"
#include "engine/score.h"

namespace hunch {

/// For the side to move.
struct LabelScore {
  /// Stands for a certain win whose distance is unknown.
  static constexpr double kMostCentipawns = 20'000;
  static constexpr int kLongestMate = 10'000;

  double centipawns = 0;
  /// Moves to mate, so 1 for a move that mates; negative if the mover is mated; 0 for neither.
  int mate = 0;

  static LabelScore of(Score score);
  static LabelScore of_win_chance(double chance);

  /// By Lichess's curve. A mate is 0 or 1.
  double win_chance() const;

  /// Orders scores even where win_chance() no longer does: a quicker mate is higher, and a quicker
  /// loss lower. Near equality it is in centipawns.
  double merit() const;

  /// The score of the move that led to a position with this score.
  LabelScore for_previous_move() const;

  bool operator==(const LabelScore&) const = default;
};

struct ScoredMove {
  Move move;
  LabelScore score;

  bool operator==(const ScoredMove&) const = default;
};

/// Any part may be missing. With all of them missing, it marks a position that awaits a label.
struct Label {
  /// The depth of a label that is known to be right.
  static constexpr int kExact = 255;

  int ply = 0;    ///< The position is the one before this move of its record.
  int depth = 0;  ///< Of the search; 0 if unknown.
  std::optional<Move> best = {};
  std::optional<LabelScore> score = {};
  std::vector<ScoredMove> moves = {};  ///< Some or all of the legal ones.

  /// Null if the move has no score.
  const LabelScore* score_of(Move move) const;

  /// Whether it is the best move, or has the very same score.
  bool agrees_with(Move move) const;

  /// Sets `best` and `score` from the highest of `moves`; the first, if several are equal.
  void choose_best();

  bool operator==(const Label&) const = default;
};

/// From the %eval after each move of a game: a position's score, and that of the move played in it.
std::vector<Label> labels_from_evals(Color first_mover, std::span<const Move> moves,
                                     std::span<const std::optional<Evaluation>> evals);

}  // namespace hunch

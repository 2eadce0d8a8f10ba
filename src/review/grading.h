// Lichess's formulas for judging moves, from lila's Advice.scala and AccuracyPercent.scala. Chances
// and accuracies are fractions.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "chess/position.h"
#include "engine/score.h"

namespace hunch {

enum class Judgement : uint8_t { None, Inaccuracy, Mistake, Blunder };

inline constexpr std::array<std::string_view, 4> kJudgementNames = {"", "inaccuracy", "mistake",
                                                                    "blunder"};

/// A model is sure of an error only if it seems to lose this much. `./run bench-review` measures
/// it.
inline constexpr double kSureDrop = 0.22;

/// As Lichess's accuracy has it, for which a mate is worth ten pawns.
inline double win_chance(Score score) { return win_chance(score.centipawns()); }

/// As it is shown: a forced mate is certain.
double shown_chance(Score score);

inline double loss_between(Score best, Score played) {
  return shown_chance(best) - shown_chance(played);
}

/// A quick mate is better than a slow one.
bool is_better(Score score, Score other);

/// What a move is worth to its player, from the score of the position after it, and the reverse.
Score before_the_move(Score after);
Score after_the_move(Score before);

/// Both scores are the mover's. Scores that are not `firm` give a blunder or nothing.
Judgement judge_move(Score best, Score played, bool firm);

/// False for a side that cannot force mate, however long the game goes on.
bool has_winning_material(const Position& position, Color color);

double move_accuracy(double loss);

/// `chances` are White's, in each position of a game. Nothing for a side that has not moved.
std::optional<double> game_accuracy(std::span<const double> chances, Color first_mover,
                                    Color color);

enum class Stage : uint8_t { Opening, Middlegame, Endgame };

inline constexpr std::array<std::string_view, 3> kStageNames = {"opening", "middlegame", "endgame"};

/// A game never goes back to a stage before `so_far`.
Stage stage_of(const Position& position, Stage so_far);

}  // namespace hunch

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

inline double win_chance(Score score) { return win_chance(score.centipawns()); }

/// What a move is worth to its player, from the score of the position after it.
Score before_the_move(Score after);

/// By the drop in winning chances alone.
Judgement judge_loss(double loss);
/// Also with the rules for a forced mate that is allowed or let go. Both scores are the mover's.
Judgement judge_scores(Score before, Score after);

double move_accuracy(double loss);

/// `chances` are White's, in each position of a game. Nothing for a side that has not moved.
std::optional<double> game_accuracy(std::span<const double> chances, Color first_mover,
                                    Color color);

enum class Stage : uint8_t { Opening, Middlegame, Endgame };

inline constexpr std::array<std::string_view, 3> kStageNames = {"opening", "middlegame", "endgame"};

/// A game never goes back to a stage before `so_far`.
Stage stage_of(const Position& position, Stage so_far);

}  // namespace hunch

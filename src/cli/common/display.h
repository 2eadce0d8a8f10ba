// Chess as text for a terminal.
#pragma once

#include <string>

#include "predict/predictor.h"

namespace hunch {

/// With `viewer` at the bottom. `colour` draws squares and figurines instead of plain letters.
std::string draw_board(const Game& game, Color viewer, bool colour);

/// The result's chances, then a bar for each move.
std::string draw_prediction(const Position& position, const Prediction& prediction);

std::string describe_outcome(const Outcome& outcome);

}  // namespace hunch

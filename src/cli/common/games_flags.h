#pragma once

#include <CLI/CLI.hpp>

#include "data/selection/test_set.h"

namespace hunch {

/// The inputs, and the flags that choose among their positions.
void add_position_flags(CLI::App& command, PositionChoice& choice);

/// The same for puzzles, of which `count` are drawn.
void add_puzzle_choice_flags(CLI::App& command, PositionChoice& choice, int& count);

}  // namespace hunch

// What is in samples/ needs no test framework, so the check of a GPU can use it too.
#pragma once

#include <vector>

#include "chess/game.h"
#include "util/random.h"

namespace hunch {

/// Random legal moves, up to `plies` or the end of the game.
Game random_game(Random& random, int plies);

Game game_of(std::string_view moves, std::string_view fen = kStartFen);

std::vector<float> random_floats(Random& random, size_t count, double deviation = 1);

}  // namespace hunch

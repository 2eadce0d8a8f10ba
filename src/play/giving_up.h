// How likely a person is to lose at this turn without being mated. The chances are logistic curves
// that were fitted to the turns of Lichess games. The pace, and the terms for beginners, masters
// and fast games, were set by what `hunch eval games` makes of them.
#pragma once

#include "predict/predictor.h"

namespace hunch {

/// That the clock runs out before the move is made. It is 0 with time to spare, since the people
/// who then lose on time have left the board.
double chance_to_run_out_of_time(const Context& context);

double chance_to_resign(const Position& position, const Context& context,
                        const Prediction& prediction);

/// What the mover's think times are multiplied by throughout this game. People get short of time
/// because some of them are slow at every move, which independent draws would average away. It
/// follows from the game's first moves, so nothing has to remember it.
double pace_of(const Game& game, const Context& context);

}  // namespace hunch

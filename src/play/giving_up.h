// How likely a person is to lose at this turn without being mated. Both are logistic curves that
// were fitted to the turns of Lichess games; `hunch eval games` checks what comes of them.
#pragma once

#include "predict/predictor.h"

namespace hunch {

/// That the clock runs out before the move is made. It is 0 with time to spare, since the people
/// who then lose on time have left the board.
double chance_to_run_out_of_time(const Context& context);

double chance_to_resign(const Position& position, const Context& context,
                        const Prediction& prediction);

}  // namespace hunch

#pragma once

#include "chess/pgn.h"

namespace hunch {

/// Works out a game's time controls and speed from its tags and its clocks together, and leaves on
/// its moves only the clocks that can be trusted, in seconds left.
void settle_clocks(PgnGame& game);

}  // namespace hunch

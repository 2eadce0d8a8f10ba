// A stand-in for one player: their rating, and their openings as often as they play them.
#pragma once

#include "review/collection.h"

namespace hunch {

/// For the player whose games they are. It is an Error if that cannot be told.
Json describe_opponent(const Collection& collection);

}  // namespace hunch

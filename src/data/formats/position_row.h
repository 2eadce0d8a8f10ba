// The keys that every table of positions starts with. docs/tables.md describes them.
#pragma once

#include "data/records/game_record.h"
#include "util/json.h"

namespace hunch {

/// Every key is there, with null for what is not known. `position` is the one at `ply`.
Json position_row(const GameRecord& record, int ply, const Position& position);

}  // namespace hunch

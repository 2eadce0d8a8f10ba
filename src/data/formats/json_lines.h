#pragma once

#include "data/records/game_record.h"
#include "util/json.h"

namespace hunch {

/// The position before move `ply` of `record`, with its label if it has one, as a line that
/// parse_json_line() reads back.
Json write_json_line(const GameRecord& record, int ply, const Position& position);

}  // namespace hunch

// How a move's time compares with what such players take.
#pragma once

#include "data/records/game_record.h"
#include "review/insight.h"
#include "util/json.h"

namespace hunch {

/// The keys `clock`, `clock_band` and `time` of a reviewed move.
Json write_time_use(const PgnGame& pgn, const GameRecord& record, size_t ply, const Habits& habits,
                    Judgement judgement);

}  // namespace hunch

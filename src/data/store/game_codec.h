// A game as bytes. docs/formats.md gives the layout.
#pragma once

#include <string>
#include <string_view>

#include "data/records/game_record.h"

namespace hunch {

void encode_game(const GameRecord& game, std::string& out);

/// Reads only the front of a record, which is much faster than reading all of it.
void decode_info(std::string_view bytes, GameInfo& info);

/// Gives what GameInfo::positions() would, and reads even less of the record.
int count_positions(std::string_view bytes, bool labelled);

/// The record without its labels. Splits and sketches go by this, so that a game stays on the same
/// side of them however it is labelled.
std::string_view game_bytes(std::string_view bytes);

void decode_game(std::string_view bytes, GameRecord& game);

}  // namespace hunch

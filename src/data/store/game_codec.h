// A game as bytes. docs/formats.md gives the layout.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "data/records/game_record.h"

namespace hunch {

/// What a split or a sketch tells games apart by.
enum class GameHash : uint8_t {
  Identity,
  /// All of game_bytes(), clocks and tags included. Only files that were stored with it use it.
  Bytes,
};

void encode_game(const GameRecord& game, std::string& out);

/// Reads only the front of a record, which is much faster than reading all of it.
void decode_info(std::string_view bytes, GameInfo& info);

/// Gives what GameInfo::positions() would, and reads even less of the record.
int count_positions(std::string_view bytes, bool labelled);

/// The record without its labels.
std::string_view game_bytes(std::string_view bytes);

/// A hash that all copies of a game share, whatever clocks, labels and tags each has. It covers
/// the start and the moves, and for a short game the ratings too. Stored splits and sketches
/// depend on it, so it is fixed for good.
uint64_t game_identity(std::string_view bytes);

uint64_t hash_game(std::string_view bytes, GameHash hash);

void decode_game(std::string_view bytes, GameRecord& game);

}  // namespace hunch

// The labels that may stand in front of a game's bytes. docs/formats.md gives the layout.
#pragma once

#include "data/records/game_record.h"
#include "data/store/record_bytes.h"

namespace hunch {

/// Writes nothing for a plain game.
void encode_labels(const GameRecord& game, std::string& out);

struct LabelBlock {
  RecordKind kind = RecordKind::Game;
  bool from_evals = false;
  int labels = 0;
  std::string_view bytes;

  /// Takes the block, if there is one, off the front of a record.
  static LabelBlock take(RecordReader& record);

  /// Needs the game's start and moves to be in place.
  void decode(GameRecord& game) const;
};

}  // namespace hunch

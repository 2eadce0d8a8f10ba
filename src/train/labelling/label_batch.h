#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/records/game_record.h"

namespace hunch {

/// Labelled positions that were made together, with the games that led to them.
class LabelBatch {
 public:
  /// Adds the games in bytes that bytes() or append_game() gave.
  void add(std::string_view bytes);
  static void append_game(const GameRecord& game, std::string& bytes);

  size_t size() const { return places_.size(); }
  const std::string& bytes() const { return bytes_; }

  /// Gives the game of position `index` with that label alone, and returns the position's ply.
  int read(size_t index, GameRecord& game) const;

 private:
  struct Place {
    uint32_t game;
    uint32_t label;
  };

  std::string bytes_;
  std::vector<GameRecord> games_;
  std::vector<Place> places_;
};

}  // namespace hunch

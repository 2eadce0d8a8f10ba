// The arguments of the two UCI commands that have a grammar.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "chess/game.h"

namespace hunch {

using Words = std::span<const std::string_view>;

/// From the start of the first word to the end of the last, with the spacing between them.
std::string_view text_of(Words words);

/// Reads what follows "position".
Game read_position(Words words);

/// What follows "go". Limits on depth, nodes and mate mean nothing without a search, and are
/// passed over like any unknown word.
struct GoCommand {
  bool infinite = false;
  bool ponder = false;
  /// In seconds, by Color.
  std::array<std::optional<double>, 2> clocks;
  std::array<double, 2> increments{};
  std::optional<double> move_time;
  std::optional<int> perft;
  std::vector<std::string_view> search_moves;

  static GoCommand read(Words words);
};

}  // namespace hunch

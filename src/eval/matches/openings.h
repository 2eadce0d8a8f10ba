// Where the games of a match start.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "chess/game.h"
#include "util/io/file.h"

namespace hunch {

struct Openings {
  std::vector<Game> games;
  /// Where they are from, in words that can follow their number.
  std::string source;
  /// Each is played from both sides. Otherwise the player always has the side to move.
  bool paired = true;
};

/// `count` of the positions of an EPD file, or of the ends of a PGN file's games, in a seeded
/// order. Fewer if the file has fewer.
Openings read_openings(const fs::path& path, int count, uint64_t seed);

/// Distinct positions after four moves a side, as the built-in human model plays them.
Openings human_openings(int count, uint64_t seed);

/// Random positions of each ending in turn, with the first side to move and fifty moves to go.
Openings ending_openings(std::span<const std::string> endings, int count, uint64_t seed);

}  // namespace hunch

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "data/inputs.h"

namespace hunch {

struct SampleSettings {
  int positions = 0;
  std::string by = "uniform";
  int per_game = 1;
  int seed = 0;

  void fields(auto&& field) {
    field("positions", positions,
          "Draw this many positions (in each band, with --by band); 0 takes all");
    field("by", by,
          "'uniform', 'band' for as many in each rating band, or 'game' for a few from each game");
    field("per_game", per_game, "With --by game: positions from each", Range{1});
    field("seed", seed, "Of the draw");
  }
};

struct TestGame {
  std::string record;      ///< From encode_game().
  std::vector<int> plies;  ///< The moves to measure, in order.
};

/// Positions to measure on, with the games that they come from.
struct TestSet {
  std::vector<TestGame> games;
  Counts skipped;

  uint64_t positions() const;

  /// Whole games, each with a tag that lists its plies. Reading that back gives this set again.
  std::string to_pgn() const;
};

/// Whether a position is drawn depends on the seed, the game and the ply alone, so memory stays
/// within the sample's size. With a player filter, only that player's moves count. An empty set is
/// an Error.
TestSet draw_test_set(const Inputs& inputs, const Filter& filter, Part part,
                      const SampleSettings& settings, int threads);

}  // namespace hunch

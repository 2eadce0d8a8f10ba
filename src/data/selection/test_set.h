#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "data/selection/inputs.h"

namespace hunch {

struct SampleSettings {
  int positions = 0;
  std::string by = "uniform";
  int per_game = 1;
  int seed = 0;
  int band_width = 0;

  void fields(auto&& field) {
    field("positions", positions,
          "Draw this many positions (in each band, with --by band); 0 takes all");
    field("by", by,
          "'uniform', 'band' for as many in each rating band, or 'game' for a few from each game");
    field("per_game", per_game, "With --by game: positions from each", Range{1});
    field("seed", seed, "Of the draw");
    field("band_width", band_width,
          "Of the rating bands, as in 100 for 1100-1199 (default: 400, from 1000 to 2600)",
          Range{1, kHighestRating});
  }
};

struct TestGame {
  std::string record;      ///< From encode_game().
  std::vector<int> plies;  ///< The positions, in order.
  GameOrigin origin = {};

  void decode(GameRecord& game) const;
};

/// Positions to measure on, with the games that they come from.
struct TestSet {
  std::vector<TestGame> games;
  Counts skipped;
  /// How many of the games stand for their labels, rather than for the moves played.
  size_t labelled = 0;

  /// An Error if some do. `purpose` is what wants played moves.
  void require_games(std::string_view purpose) const;

  uint64_t positions() const;

  /// Whole games, each with a tag that lists its plies. Reading that back gives this set again.
  std::string to_pgn() const;
};

/// The positions that a command works on. Whether one is drawn depends on the seed, the game and
/// the ply alone. With a player filter, only that player's moves count.
struct PositionChoice {
  std::vector<fs::path> inputs;
  FilterSettings filter;
  SampleSettings sample;
  std::string part = "all";
  int threads = 0;

  /// Visits each game that has some, in order, and returns what was skipped. Memory stays within
  /// the sample's size, and is constant without a sample.
  Counts scan(const std::function<void(TestGame)>& visit) const;

  /// The same for `count` of those games, drawn by the seed and the game alone.
  Counts scan_some_games(int count, const std::function<void(TestGame)>& visit) const;

  /// An empty set is an Error.
  TestSet draw() const;
};

}  // namespace hunch

// Labelling the chosen plies of one game.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/records/game_record.h"
#include "engine/engine_pool.h"

namespace hunch {

struct LabelSettings {
  bool all_moves = false;
  int top = 0;
  bool solve_endings = false;
  bool cold = false;

  void fields(auto&& field) {
    field("all_moves", all_moves, "Score every legal move, not only the best");
    field("top", top, "Score every legal move, but only this many beyond depth 1", Range{0, 256});
    field("solve_endings", solve_endings,
          "Give positions with three men their exact distances to mate, without the engine");
    field("cold", cold,
          "Clear the engine's memory before every position. This is slower, but a label then "
          "does not depend on its game");
  }
};

/// As the `nodes` of settings with no depth and no movetime, it leaves the limit to the labeller,
/// which gives a warm search less than a cold one.
inline constexpr int kLabellersLimit = 0;

/// Plies that follow one another are searched in turn by one engine, which keeps its memory between
/// them. So a label depends on the settings, the game and its chosen plies, and on nothing that was
/// labelled before. Safe to share between threads, each of which gets an engine.
class GameLabeller {
 public:
  GameLabeller(const LabelSettings& settings, const EngineSettings& engine);

  /// The engine and how it searches, as in "Stockfish 15.1, depth 6, warm".
  std::string description() const;
  /// What that would be with `cold` set.
  const std::string& cold_description() const { return engines_.description(); }

  /// A label for each of `plies`, which ascend, and each of which has a legal move.
  std::vector<Label> label(const GameRecord& game, std::span<const int> plies) {
    return label(game, plies, plies);
  }

  /// The same labels, but only those of `wanted`, which are among `plies` and ascend too. The
  /// others are searched only where a wanted one builds on them.
  std::vector<Label> label(const GameRecord& game, std::span<const int> plies,
                           std::span<const int> wanted);

 private:
  LabelSettings settings_;
  EnginePool engines_;
  std::string warm_limit_;
};

}  // namespace hunch

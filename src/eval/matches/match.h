#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "data/formats/import.h"
#include "engine/engine_pool.h"
#include "eval/matches/openings.h"
#include "play/policy_report.h"
#include "play/sampling.h"

namespace hunch {

/// One side of a match.
struct Contestant {
  std::string name;
  /// Its move in a game that is not over. Called from many threads.
  std::function<Move(const Game&, Random&)> move;
  /// What it is taken to be rated, if that is known.
  std::optional<int> elo = {};
  std::optional<PolicyReport> policy = {};  ///< Only a model has one.
};

// These keep a reference to what they are given.
Contestant model_contestant(const Predictor& model, const Context& context,
                            const Sampling& sampling);
Contestant engine_contestant(EnginePool& engine, std::optional<int> elo);
Contestant random_contestant();

struct MatchPlan {
  Openings openings;  ///< Used again from the first, if they run out.
  int games = 0;
  uint64_t seed = 0;
  int threads = 1;
};

/// For the player.
struct MatchResult {
  std::string opponent;
  std::optional<int> opponent_elo;
  std::optional<PolicyReport> opponent_policy;
  int wins = 0;
  int draws = 0;
  int losses = 0;
  Counts endings = {};  ///< How the games ended.
  /// Games that repeat an earlier one move for move, as two players that never sample do once the
  /// openings have run out. They tell nothing new.
  int repeated = 0;

  int games() const { return wins + draws + losses; }
  double points() const { return wins + draws / 2.0; }
};

/// Plays every game out, with draws claimed as soon as they can be. `record` gets each as PGN, in
/// order. The games do not depend on the number of threads.
MatchResult play_match(const Contestant& player, const Contestant& opponent, const MatchPlan& plan,
                       const std::function<void(std::string_view)>& record);

}  // namespace hunch

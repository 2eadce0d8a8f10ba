// A question and its answer as JSON: one line of `hunch predict --batch` each.
#pragma once

#include <initializer_list>
#include <limits>

#include "predict/predictor.h"
#include "util/json.h"

namespace hunch {

struct Request {
  Game game;
  Context context;
};

inline constexpr int kAnyLength = std::numeric_limits<int>::max();

/// An Error if a game of `plies` is too long.
void check_length(int plies, int max_plies);

/// From the keys `fen` and `moves`.
Game read_game(const Json& request, int max_plies = kAnyLength);

/// Every key is optional. The rating defaults to 1500, and the opponent's to the player's.
/// `more_keys` are left for the caller to read.
Request read_request(const Json& json, int max_plies = kAnyLength,
                     std::initializer_list<std::string_view> more_keys = {});

Json write_request(const Game& game, const Context& context);

Json write_prediction(const Game& game, const Prediction& prediction);

Json write_outcome(const Outcome& outcome);

/// The keys that say which model answered.
Json write_identity(const Predictor& predictor);

/// Takes what an outside program may give: some legal moves, in any order, with weights for `p`.
Prediction read_prediction(const Position& position, const Json& json);

/// A request's `id`, if it has one, comes back in its answer.
Json with_id_of(const Json& request, Json answer);

}  // namespace hunch

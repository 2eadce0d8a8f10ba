// A question and its answer as JSON: one line of `hunch predict --batch` each.
#pragma once

#include "predict/predictor.h"
#include "util/json.h"

namespace hunch {

struct Request {
  Game game;
  Context context;
};

/// Every key is optional. The rating defaults to 1500, and the opponent's to the player's.
Request read_request(const Json& json);

Json write_request(const Game& game, const Context& context);

Json write_prediction(const Game& game, const Prediction& prediction);

/// Takes what an outside program may give: some legal moves, in any order, with weights for `p`.
Prediction read_prediction(const Position& position, const Json& json);

}  // namespace hunch

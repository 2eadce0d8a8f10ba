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

Json write_prediction(const Game& game, const Prediction& prediction);

}  // namespace hunch

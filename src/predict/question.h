// One line of `hunch predict --batch`, or one request to the server, and its answer.
#pragma once

#include <vector>

#include "predict/protocol.h"
#include "util/error.h"

namespace hunch {

/// A position, asked about at one rating or, where `elo` is a list, at several. Every way of asking
/// for a prediction takes these keys.
class Question {
 public:
  static constexpr size_t kMostRatings = 32;

  explicit Question(const Json& json, int max_plies = kAnyLength);

  const Game& game() const { return game_; }
  /// The key `model`, which is for the caller to look up.
  const std::optional<std::string>& model() const { return model_; }

  /// One for each rating. They point into this object.
  std::vector<Query> queries() const;
  /// Leaves of a prediction what the keys `top` and `embedding` ask for.
  void trim(Prediction& prediction) const;
  /// From the predictions for queries().
  Json answer(const Predictor& predictor, std::span<Prediction> predictions) const;
  Json ask(const Predictor& predictor) const;

 private:
  Game game_;
  std::vector<Context> contexts_;
  bool listed_ = false;
  Json echo_;
  std::optional<std::string> model_;
  std::optional<int> top_;
  bool embedding_ = false;
};

/// The answer to a bad request.
Json write_refusal(const Json& request, const Error& error);

}  // namespace hunch

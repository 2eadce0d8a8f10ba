// One line of `hunch predict --batch`, or one request to the server, and its answer.
#pragma once

#include <vector>

#include "predict/protocol.h"
#include "util/error.h"

namespace hunch {

/// How much of a prediction to give.
struct Detail {
  int top = 0;  ///< Moves; 0 for all.
  bool embedding = false;

  void trim(Prediction& prediction) const;
};

/// A position, asked about at one rating or, where `elo` is a list, at several.
class Question {
 public:
  static constexpr size_t kMostRatings = 32;

  explicit Question(const Json& json, int max_plies = kAnyLength,
                    std::initializer_list<std::string_view> more_keys = {});

  /// One for each rating. They point into this object.
  std::vector<Query> queries() const;
  /// From the predictions for queries().
  Json answer(const Predictor& predictor, std::span<Prediction> predictions,
              const Detail& detail) const;
  Json ask(const Predictor& predictor, const Detail& detail) const;

 private:
  Game game_;
  std::vector<Context> contexts_;
  bool listed_ = false;
  Json echo_;
};

/// The answer to a bad request.
Json write_refusal(const Json& request, const Error& error);

}  // namespace hunch

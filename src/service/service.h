// Everything that the web page asks of Hunch, as JSON in and out. It knows nothing of HTTP, threads
// or files. src/server/openapi.json describes each call.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "review/review.h"

namespace hunch {

struct ServedModel {
  /// What a request calls it. The server never gives a path here.
  std::string name;
  const Predictor* predictor;
  bool built_in;
};

struct Service {
  static constexpr size_t kMostQueries = 512;
  static constexpr size_t kMostListed = 2000;
  static constexpr size_t kMostReviewed = 50;

  /// The first is the default.
  std::vector<ServedModel> served;
  /// What reviews ask about people.
  const Predictor& human;
  const Judge& model_judge;
  const Judge* engine_judge;  ///< Null without Stockfish.
  int max_plies;
  std::function<uint64_t()> fresh_seed;

  // Bad input is an Error. All are safe to call from many threads.

  Json models() const;
  /// One request, or a list of them.
  Json predict(const Json& request) const;
  Json move(const Json& json) const;
  Json draw(const Json& json) const;
  Json position(const Json& request) const;
  Json pgn(const Json& request) const;
  Json games(const Json& request) const;
  Json review(const Json& request, const ForEach& for_each) const;
  Json explore(const Json& json, const ForEach& for_each) const;

 private:
  const Predictor& model_for(const Json& request) const;
  const Judge& judge_for(const Json& request) const;
};

}  // namespace hunch

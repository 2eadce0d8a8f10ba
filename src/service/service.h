// Everything that the web page asks of Hunch, as JSON in and out. It knows nothing of HTTP, threads
// or files. src/server/openapi.json describes each call.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "net/archive.h"
#include "review/review.h"
#include "util/recent_values.h"

namespace hunch {

struct ServedModel {
  /// What a request calls it. The server never gives a path here.
  std::string name;
  const Predictor* predictor;
  bool built_in;
};

struct OpenReview {
  std::mutex mutex;
  std::optional<GameReview> review;
};

using OpenReviews = RecentValues<std::shared_ptr<OpenReview>>;

struct Service {
  static constexpr size_t kMostQueries = 512;
  static constexpr size_t kMostListed = 2000;
  static constexpr size_t kMostReviewed = 50;
  static constexpr size_t kMostOpen = 16;

  /// The first is the default.
  std::vector<ServedModel> served;
  /// What reviews ask about people.
  const Predictor& human;
  const Judge& model_judge;
  const Judge* engine_judge;  ///< Null without Stockfish.
  int max_plies;
  std::function<uint64_t()> fresh_seed;
  /// The reviews that are being asked for in parts. One that has dropped out starts over.
  std::shared_ptr<OpenReviews> open_reviews = std::make_shared<OpenReviews>(kMostOpen);

  // Bad input is an Error. All are safe to call from many threads.

  Json models() const;
  /// One request, or a list of them.
  Json predict(const Json& request) const;
  Json move(const Json& json) const;
  Json draw(const Json& json) const;
  Json position(const Json& request) const;
  Json pgn(const Json& request) const;
  Json games(const Json& request) const;
  /// Of games that were fetched for `owner`, who may be nobody.
  Json list_games(std::string pgn, std::string owner, bool allow_empty = false) const;
  Json difficulty(const Json& request, const ForEach& for_each) const;
  Json insights(const Json& request) const;
  Json opponent(const Json& request) const;
  Json repertoire(const Json& request, const ForEach& for_each) const;
  // These three give null if the judge's answers have yet to come from outside.
  Json review(const Json& request, const ForEach& for_each) const;
  Json explore(const Json& json, const ForEach& for_each) const;
  Json traps(const Json& json, const ForEach& for_each) const;

 private:
  Json review_in_part(const Json& request, const Reviewer& reviewer, const PgnGame& game,
                      const GivenRatings& ratings) const;
  const Predictor& model_for(const Json& request) const;
  const Judge& judge_for(const Json& request) const;
};

/// The text of a request's `pgn`, which it must have.
std::string read_pgn(const Json& request);

/// What the call `archive` asks for. Whoever can reach the site fetches it.
ArchivePart read_archive_part(const Json& request);

}  // namespace hunch

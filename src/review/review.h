// Reviewing a game. It starts no thread and opens no file, so that it can run in a browser.
#pragma once

#include <cmath>

#include "data/records/game_record.h"
#include "review/game_scores.h"
#include "review/peer_errors.h"
#include "util/json.h"

namespace hunch {

struct Reviewer {
  const Predictor& human;
  const Judge& judge;
  ForEach for_each = one_by_one;
};

/// By Color. They stand in for the file's, and a side with neither gets its estimated one.
using GivenRatings = std::array<std::optional<int>, 2>;

class GameReview {
 public:
  /// Finds what people would do. It keeps references to the reviewer's model and judge.
  GameReview(const Reviewer& reviewer, PgnGame game, const GivenRatings& ratings);
  GameReview(const GameReview&) = delete;

  /// Has the judge go on, with searches whose shares add up to about `budget`. False if there is
  /// nothing to show yet, because its answers have yet to come from outside.
  bool advance(const ForEach& for_each, double budget = HUGE_VAL);

  bool is_finished() const { return finished_; }

  /// Until it is finished, it has `progress`, the marks that are confirmed, and no accuracy.
  Json to_json() const;

 private:
  Game game_at(size_t ply) const;
  Color mover(size_t ply) const { return record_.mover(static_cast<int>(ply)); }
  Context context_at(size_t ply) const { return record_.context(static_cast<int>(ply)); }
  void settle_ratings(std::span<const Sweep> sweeps);
  void gather();
  /// Tells whether the judge has said all that it takes.
  bool add_peer_errors(size_t ply);
  Json write_player(Color color, const Json& moves) const;
  std::vector<size_t> lessons() const;
  std::vector<size_t> worth_a_close_look() const;

  const Predictor& human_;
  PgnGame pgn_;
  GameRecord record_;
  GivenRatings given_;
  size_t plies_;
  std::array<RatingEstimate, 2> estimates_{};
  std::vector<Habits> habits_;
  Searches searches_;
  GameScores scores_;
  std::vector<Insight> insights_;
  std::vector<Verdict> verdicts_;
  std::vector<PeerErrors> peer_errors_;  ///< By move. They take an engine.
  double progress_ = 0;
  bool finished_ = false;
};

/// A whole review. Null if the judge's answers have yet to come from outside.
Json review_game(const Reviewer& reviewer, const PgnGame& game, const GivenRatings& ratings);

/// A player's rating as the file gives it, on Lichess's scale.
struct FileRating {
  int written;
  int lichess;
  bool converted;  ///< From chess.com's.
};

std::optional<FileRating> rating_in(const PgnGame& game, Color color);

}  // namespace hunch

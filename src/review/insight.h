// What a review knows about one position, and about the move that was played in it.
#pragma once

#include <optional>
#include <vector>

#include "review/grading.h"
#include "review/judge.h"
#include "review/rating.h"

namespace hunch {

/// "Players a little stronger" are rated this much higher.
inline constexpr int kStronger = 300;

/// The chance of each legal move, in the order of MoveList, at each rating of the ladder.
using Sweep = std::vector<ByRating>;

/// At each rating, both players are given that rating, so the result does not depend on their real
/// ones.
Sweep sweep_ratings(const Predictor& human, const Game& game, const Context& context);

struct Candidate {
  Move move;
  Score score;  ///< The mover's. Never above the best move's.
  double p;
  double p_stronger;
  ByRating by_rating;
};

/// The seconds that such players take over a position: a tenth are quicker, and a tenth slower.
struct UsualTime {
  double quick = 0;
  double median = 0;
  double slow = 0;
};

/// Scores and chances are the side to move's.
struct Insight {
  Position position = Position::start();
  Context context = {};
  Score score = {};
  /// The expected score between people of these ratings and clocks.
  std::optional<double> practical = {};
  std::vector<Move> best_line = {};
  /// The best move first, then what people play. None if there is no legal move.
  std::vector<Candidate> candidates = {};
  std::optional<UsualTime> usual_time = {};

  /// The best of the moves that such a player has a fair chance of finding.
  const Candidate& findable() const;
  const Candidate& candidate(Move move) const;
};

/// `played` becomes a candidate, but has its score only after judge_move().
Insight analyse_position(const Predictor& human, const Judge& judge, const Game& game,
                         const Context& context, const Sweep& sweep, std::optional<Move> played);

struct Verdict {
  Move move;
  double loss = 0;  ///< Of winning chances.
  int centipawn_loss = 0;
  Judgement judgement = Judgement::None;
};

/// Judges the move that leads from `before` to `after`, and gives it its score in `before`.
Verdict judge_move(const Judge& judge, Insight& before, Move move, const Insight& after);

}  // namespace hunch

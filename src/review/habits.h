// The human side of a review: what people do in a position.
#pragma once

#include <optional>
#include <vector>

#include "predict/predictor.h"
#include "review/rating.h"

namespace hunch {

/// "Players a little stronger" are rated this much higher.
inline constexpr int kStronger = 300;

/// The chance of each legal move, in the order of MoveList, at each rating of the ladder.
using Sweep = std::vector<ByRating>;

/// At each rating, both players are given that rating, so the result does not depend on their real
/// ones.
Sweep sweep_ratings(const Predictor& human, const Game& game, const Context& context);

struct Popularity {
  Move move;
  double p = 0;
  double p_stronger = 0;
  /// After the model's calibration, by which it errs as often as people of the rating do.
  double p_calibrated = 0;
  ByRating by_rating = {};
};

/// The seconds that such players take over a position: a tenth are quicker, and a tenth slower.
struct UsualTime {
  double quick = 0;
  double median = 0;
  double slow = 0;
};

struct Habits {
  Position position = Position::start();
  Context context = {};
  /// The side to move's expected score, between people of these ratings and clocks.
  std::optional<double> practical = {};
  std::optional<UsualTime> usual_time = {};
  std::vector<Popularity> moves = {};  ///< Every legal one.
  /// The likeliest at the player's rating, and the favourites of the other ratings.
  std::vector<Move> worth_showing = {};

  const Popularity& of(Move move) const;
};

/// A draw that could be claimed counts only if the game `stops` here.
Habits find_habits(const Predictor& human, const Game& game, const Context& context,
                   const Sweep& sweep, bool stops);

}  // namespace hunch

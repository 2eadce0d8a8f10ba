#include "play/giving_up.h"

#include <algorithm>
#include <cmath>

#include "chess/exchange.h"
#include "chess/movegen.h"
#include "util/logistic.h"
#include "util/random.h"

namespace hunch {
namespace {

/// Seconds under which a player is short of time.
constexpr double kShortOfTime = 30;

/// In classes of 400 points above 1500.
double rating_class(std::optional<int> elo) {
  return (std::clamp(elo.value_or(kDefaultElo), 600, 2800) - 1500) / 400.0;
}

/// In classes below 1300. Beginners play on to the mate, and do not use all their time.
double inexperience(const Context& context) {
  return std::max(0.0, -0.5 - rating_class(context.elo));
}

double increment_of(const Context& context) {
  return context.time_control ? context.time_control->increment : 0;
}

int deficit_of(const Position& position) {
  return material(position, ~position.turn()) - material(position, position.turn());
}

bool has_something_to_play_for(const Position& position, const Context& context,
                               const Prediction& prediction) {
  // Whoever is lost only on the clock plays on until it runs out.
  if (deficit_of(position) < (context.clock.value_or(kShortOfTime) < kShortOfTime ? 3 : 0))
    return true;
  const bool may_flag_them = context.opponent_clock && *context.opponent_clock < kShortOfTime / 2;
  // In the middle of an exchange the count of material means little.
  const Exchanges exchanges(position);
  return may_flag_them || has_mate_in_one(position) ||
         std::ranges::any_of(prediction.moves, [&](const MovePrediction& move) {
           return exchanges.of_move(move.move) >= 3;
         });
}

}  // namespace

double chance_to_run_out_of_time(const Context& context) {
  if (!context.clock || *context.clock >= kShortOfTime) return 0;
  const double left = std::log1p(std::max(*context.clock, 0.0));
  const double own = rating_class(context.elo);
  const double increment = increment_of(context);
  if (increment == 0) return logistic(0.7 - 2.7 * left - 0.7 * own);
  // With a large increment, only those who are deep in thought get this low.
  return logistic(0.3 - 2.1 * left - 0.55 * own + 0.9 * std::log(std::clamp(increment, 1.0, 10.0)));
}

double pace_of(const Game& game, const Context& context) {
  // With no time but the increment, everyone hurries from the start to save some up.
  if (context.time_control && context.time_control->base == 0) return 0.5;
  constexpr int kPliesThatDecide = 8;
  if (game.plies() < kPliesThatDecide) return 1;
  uint64_t seed = game.position().turn();
  for (const Move move : game.moves().first(kPliesThatDecide))
    seed = Random(seed, move.bits()).next();
  const double slowness =
      std::lerp(-0.5, 0.7, Random(seed).uniform()) - 0.27 * inexperience(context);
  if (slowness < 0 || !context.clock) return std::exp(slowness);
  // Slow players mend their ways as the clock runs down, if they are strong or have an increment
  // to live on. They are half as slow with this many seconds left.
  const double alarm =
      25 * increment_of(context) + 20 * std::max(0.0, rating_class(context.elo) - 1);
  const double clock = std::max(*context.clock, 1.0);
  return std::exp(slowness * clock / (clock + alarm));
}

double chance_to_resign(const Position& position, const Context& context,
                        const Prediction& prediction) {
  if (!prediction.wdl) return 0;
  const double score = std::max(prediction.wdl->expected_score(), 0.003);
  const double odds_against = std::log((1 - score) / score);
  const double own = rating_class(context.elo);
  const double gap =
      context.elo && context.opponent_elo ? (*context.opponent_elo - *context.elo) / 400.0 : 0;
  // The result head knows the ratings, and a gap in those alone can make it hopeless.
  const bool lost = std::min(odds_against, odds_against - 1.5 * gap) > 1.1;
  if (!lost || has_something_to_play_for(position, context, prediction)) return 0;

  // The result head has seen few of the positions that people resign before they reach.
  const double hopeless = std::max(odds_against, 0.35 * std::min(deficit_of(position), 16));
  const double full_board = (material(position, White) + material(position, Black)) / 78.0;
  // Masters see a mate coming, which the result head does not.
  const double master = 0.8 * std::max(0.0, own - 1);
  // In a fast game there is always the other's flag to hope for.
  const double seconds = context.time_control ? context.time_control->expected_seconds() : 300;
  const double haste = 0.4 * std::log(400 / std::clamp(seconds, 60.0, 400.0));
  return logistic(-4.5 + 0.6 * hopeless - 0.7 * gap + 0.18 * own - 0.6 * inexperience(context) +
                  master + 0.67 * full_board - haste);
}

}  // namespace hunch

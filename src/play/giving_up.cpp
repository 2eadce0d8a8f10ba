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

/// In classes below 1200. Beginners play on to the mate, and do not use all their time.
double inexperience(const Context& context) {
  return std::max(0.0, -0.75 - rating_class(context.elo));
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
  // With an increment, only those who are deep in thought get this low.
  const bool increment = context.time_control && context.time_control->increment > 0;
  return logistic(0.7 - 2.7 * std::log1p(std::max(*context.clock, 0.0)) -
                  0.7 * rating_class(context.elo) + (increment ? 2 : 0));
}

double pace_of(const Game& game, const Context& context) {
  constexpr int kPliesThatDecide = 8;
  if (game.plies() < kPliesThatDecide) return 1;
  uint64_t seed = game.position().turn();
  for (const Move move : game.moves().first(kPliesThatDecide))
    seed = Random(seed, move.bits()).next();
  return std::exp(std::lerp(-0.5, 0.7, Random(seed).uniform()) - 0.35 * inexperience(context));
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
  const double master = 1.2 * std::max(0.0, own - 1);
  // In a fast game there is always the other's flag to hope for.
  const double seconds = context.time_control ? context.time_control->expected_seconds() : 300;
  const double haste = 0.8 * std::log(300 / std::clamp(seconds, 120.0, 300.0));
  return logistic(-4.5 + 0.6 * hopeless - 0.7 * gap + 0.18 * own - 0.6 * inexperience(context) +
                  master + 0.67 * full_board - haste);
}

}  // namespace hunch

#include "play/player.h"

#include <algorithm>
#include <cmath>

#include "chess/movegen.h"
#include "play/giving_up.h"

namespace hunch {

double longest_safe_wait(const Context& context) {
  // The last seconds are kept for lag and for the model itself. Above them, a move takes at most
  // two fifths of what is left, so no number of moves can use it up.
  constexpr double kReserve = 2;
  return context.clock ? std::max(0.0, 0.4 * (*context.clock - kReserve)) : HUGE_VAL;
}

Decision Player::choose(const Game& game, const Context& context, const Prediction& prediction,
                        const Sampling& sampling) {
  const MovePrediction& chosen = sample_move(prediction, sampling, moves_);
  if (!chosen.think) return {chosen.move};
  // The longest times in real games are those of people who left the board, so they are cut off.
  double seconds = chosen.think->quantile(0.995 * behaviour_.uniform());
  if (sampling.loses_on_time) seconds *= pace_of(game, context);
  // The model learnt premoves from fast games. Nobody makes them with time to spare, so a reaction
  // time is added.
  const double reaction = std::min(1.0, context.clock.value_or(0) / 600);
  if (seconds < reaction) seconds += reaction;
  const bool forced = MoveList(game.position()).size() == 1;
  // The model has no first moves to learn from, and Lichess aborts a game that does not begin.
  const bool first = game.position().move_number() == 1 && count(game.position().occupied()) == 32;
  if (forced || first)
    seconds = std::min(seconds, std::lerp(0.3, forced ? 1.0 : 3.0, behaviour_.uniform()));
  if (!sampling.loses_on_time || !context.clock || first)
    return {chosen.move, std::min(seconds, longest_safe_wait(context))};
  if (behaviour_.chance(chance_to_run_out_of_time(context)))
    return {chosen.move, *context.clock, true};
  return {chosen.move, std::min(seconds, 0.9 * *context.clock)};
}

bool Player::resigns(const Game& game, const Context& context, const Prediction& prediction) {
  return behaviour_.chance(chance_to_resign(game.position(), context, prediction));
}

bool accepts_draw(const Game& game, const Context& context, const Wdl& wdl) {
  // Early in a game, people take a draw only when they stand worse. Later they take it when even.
  const bool late = game.position().move_number() >= 30 || wdl.draw > 0.5;
  const bool they_are_flagging = context.opponent_clock && context.clock &&
                                 *context.opponent_clock < 10 && *context.clock > 30;
  return wdl.expected_score() < (late && !they_are_flagging ? 0.52 : 0.3);
}

bool takes_draw(const Predictor& predictor, const Game& game, Context context, Color asked) {
  std::optional<Wdl> wdl = predictor.estimate(game, context).wdl;
  if (!wdl) return false;
  if (game.position().turn() != asked) {
    std::swap(wdl->win, wdl->loss);
    std::swap(context.clock, context.opponent_clock);
  }
  return accepts_draw(game, context, *wdl);
}

bool offers_draw(const Game& game, const Prediction& prediction, std::optional<int> last_offer) {
  constexpr int kPliesBetweenOffers = 60;
  if (!prediction.wdl) return false;
  const bool dead = prediction.wdl->draw > 0.6 && game.position().halfmove_clock() >= 10;
  // An offer also claims a draw that is due.
  const bool due = game.outcome(true) && prediction.wdl->expected_score() < 0.5;
  const bool rested = game.plies() - last_offer.value_or(0) >= kPliesBetweenOffers &&
                      (last_offer || game.plies() % kPliesBetweenOffers < 2);
  return due || (dead && rested);
}

}  // namespace hunch

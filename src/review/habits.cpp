#include "review/habits.h"

#include <algorithm>

#include "chess/movegen.h"
#include "review/grading.h"

namespace hunch {
namespace {

constexpr size_t kLikelyMoves = 4;
constexpr double kWorthShowing = 0.03;

std::optional<UsualTime> usual_time(std::span<const MovePrediction> moves) {
  UsualTime time;
  double weight = 0;
  for (const MovePrediction& move : moves.first(std::min(moves.size(), 2 * kLikelyMoves))) {
    if (!move.think) return std::nullopt;
    time.quick += move.p * move.think->quantile(0.1);
    time.median += move.p * move.think->median();
    time.slow += move.p * move.think->quantile(0.9);
    weight += move.p;
  }
  return UsualTime{time.quick / weight, time.median / weight, time.slow / weight};
}

/// The result head judges a position a little differently from each side, which would make a graph
/// zigzag. So this is the mean of its score now and its score after the moves that people play.
/// A move that ends the game counts with its result alone, since the head overlooks mates.
double practical_chance(const Predictor& human, Game game, const Context& context,
                        const Prediction& own) {
  const double now = own.wdl->expected_score();
  double sum = 0;
  double weight = 0;
  for (const MovePrediction& move :
       std::span(own.moves).first(std::min(own.moves.size(), kLikelyMoves))) {
    if (weight > 0.8) break;
    game.play(move.move);
    // A model with no result head has these only where the rules give them.
    const auto theirs = human.estimate(game, for_opponent(context)).wdl;
    const double next = theirs ? 1 - theirs->expected_score() : now;
    sum += move.p * (game.outcome(false) ? next : (now + next) / 2);
    weight += move.p;
    game.undo();
  }
  const Position& position = game.position();
  const Color ahead = sum > weight / 2 ? position.turn() : ~position.turn();
  return has_winning_material(position, ahead) || has_mate_in_one(position) ? sum / weight : 0.5;
}

std::vector<Move> moves_worth_showing(const MoveList& legal, const Prediction& own,
                                      const Prediction& stronger, const Sweep& sweep) {
  std::vector<Move> moves;
  const auto add = [&](Move move) {
    if (std::ranges::find(moves, move) == moves.end()) moves.push_back(move);
  };
  for (size_t i = 0; i < std::min(kLikelyMoves, own.moves.size()); ++i) {
    if (i == 0 || own.moves[i].p >= kWorthShowing) add(own.moves[i].move);
  }
  add(stronger.moves[0].move);
  for (const size_t rung : {size_t{0}, kLadder.size() - 1}) {
    const auto top =
        std::ranges::max_element(sweep, {}, [&](const ByRating& p) { return p[rung]; });
    add(legal[static_cast<int>(top - sweep.begin())]);
  }
  return moves;
}

}  // namespace

Sweep sweep_ratings(const Predictor& human, const Game& game, const Context& context) {
  std::array<Query, kLadder.size()> queries;
  std::array<Prediction, kLadder.size()> predictions;
  for (size_t rung = 0; rung < kLadder.size(); ++rung) {
    queries[rung] = {.game = &game, .context = context, .for_play = false};
    queries[rung].context.elo = queries[rung].context.opponent_elo = kLadder[rung];
  }
  human.predict(queries, predictions);
  const MoveList legal(game.position());
  Sweep sweep(legal.size());
  for (size_t rung = 0; rung < kLadder.size(); ++rung) {
    for (const MovePrediction& move : predictions[rung].moves)
      sweep[legal.index_of(move.move)][rung] = move.p;
  }
  return sweep;
}

const Popularity& Habits::of(Move move) const {
  return *std::ranges::find(moves, move, &Popularity::move);
}

Habits find_habits(const Predictor& human, const Game& game, const Context& context,
                   const Sweep& sweep, bool stops) {
  Habits habits{game.position(), context};
  const MoveList legal(game.position());
  if (const auto outcome = game.outcome(stops))
    habits.practical = outcome->result == Result::Draw ? 0.5 : 0;
  if (legal.empty()) return habits;

  const Prediction own = human.predict(game, context);
  Context better = context;
  better.elo = better.opponent_elo = context.elo.value_or(kDefaultElo) + kStronger;
  const Prediction stronger = human.estimate(game, better);
  if (own.wdl && !habits.practical) habits.practical = practical_chance(human, game, context, own);
  if (context.clock || context.time_control) habits.usual_time = usual_time(own.moves);
  for (const Move move : legal)
    habits.moves.push_back({.move = move, .by_rating = sweep[habits.moves.size()]});
  for (const MovePrediction& each : own.moves) {
    Popularity& popularity = habits.moves[legal.index_of(each.move)];
    popularity.p = each.p;
    popularity.p_calibrated = each.p_play;
  }
  for (const MovePrediction& each : stronger.moves)
    habits.moves[legal.index_of(each.move)].p_stronger = each.p;
  habits.worth_showing = moves_worth_showing(legal, own, stronger, sweep);
  return habits;
}

}  // namespace hunch

#include "review/insight.h"

#include <algorithm>
#include <cmath>

#include "chess/movegen.h"

namespace hunch {
namespace {

constexpr size_t kLikelyMoves = 4;
constexpr double kWorthShowing = 0.03;
constexpr double kFindable = 0.1;

double chance_of(const Prediction& prediction, Move move) {
  return std::ranges::find(prediction.moves, move, &MovePrediction::move)->p;
}

/// Orders scores, with a quick mate above a slow one.
int merit_of(Score score) {
  constexpr int kMate = 1'000'000;
  return score.mate ? (score.value > 0 ? kMate : -kMate) - score.value : score.value;
}

Score at_most(Score score, Score limit) {
  return merit_of(score) > merit_of(limit) ? limit : score;
}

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
  return sum / weight;
}

/// The likeliest moves at the player's rating, and the favourites of the other ratings.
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

const Candidate& Insight::findable() const {
  const Candidate* best = &*std::ranges::max_element(candidates, {}, &Candidate::p);
  for (const Candidate& other : candidates) {
    if (other.p >= kFindable && merit_of(other.score) > merit_of(best->score)) best = &other;
  }
  return candidates[0].p >= kFindable ? candidates[0] : *best;
}

const Candidate& Insight::candidate(Move move) const {
  return *std::ranges::find(candidates, move, &Candidate::move);
}

Insight analyse_position(const Predictor& human, const Judge& judge, const Game& game,
                         const Context& context, const Sweep& sweep, std::optional<Move> played) {
  Insight insight{game.position(), context};
  const MoveList legal(game.position());
  if (legal.empty()) {
    insight.score = {0, game.position().in_check()};
    insight.practical = insight.score.mate ? 0 : 0.5;
    return insight;
  }
  const Prediction own = human.estimate(game, context);
  Context better = context;
  better.elo = better.opponent_elo = context.elo.value_or(kDefaultElo) + kStronger;
  const Prediction stronger = human.estimate(game, better);
  if (own.wdl) insight.practical = practical_chance(human, game, context, own);
  if (context.clock || context.time_control) insight.usual_time = usual_time(own.moves);

  std::vector<Move> others = moves_worth_showing(legal, own, stronger, sweep);
  if (played) std::erase(others, *played);
  std::vector<ScoredLine> lines = judge.assess(game, others);
  // A draw that could be claimed counts only if the game stops here.
  if (game.outcome(!played)) {
    for (ScoredLine& line : lines) line.score = {};
    insight.practical = 0.5;
  }
  insight.score = lines[0].score;
  insight.best_line = lines[0].moves;
  if (played && *played != lines[0].moves[0]) lines.push_back({insight.score, {*played}});
  for (const ScoredLine& line : lines) {
    const Move move = line.moves[0];
    insight.candidates.push_back({move, at_most(line.score, insight.score), chance_of(own, move),
                                  chance_of(stronger, move), sweep[legal.index_of(move)]});
  }
  std::ranges::sort(std::span(insight.candidates).subspan(1), std::greater(), &Candidate::p);
  return insight;
}

Verdict judge_move(const Judge& judge, Insight& before, Move move, const Insight& after) {
  const Score score = before_the_move(after.score);
  const bool best = move == before.best_line[0];
  if (!judge.is_engine() && !before.score.mate &&
      (best || merit_of(score) > merit_of(before.score))) {
    // The model sees further from the next position, so the game's own course corrects it.
    constexpr double kHindsight = 0.7;
    before.score = {
        centipawns_for(std::lerp(win_chance(before.score), win_chance(score), kHindsight))};
    before.candidates[0].score = before.score;
    for (Candidate& other : before.candidates) other.score = at_most(other.score, before.score);
  }
  if (judge.is_engine() && best && score.mate && score.value < 0 && !before.score.mate) {
    // A short search can overlook a mate, and would then blame the move that set it up.
    before.score = {score.centipawns()};
    for (const Candidate& other : std::span(before.candidates).subspan(1))
      before.score.value = std::max(before.score.value, other.score.centipawns());
    before.candidates[0].score = before.score;
  }
  if (!best)
    std::ranges::find(before.candidates, move, &Candidate::move)->score =
        at_most(score, before.score);

  Verdict verdict{move, std::max(0.0, win_chance(before.score) - win_chance(score)),
                  std::max(0, before.score.centipawns() - score.centipawns())};
  // As on Lichess, the judge's own choice is never marked.
  if (!best) {
    verdict.judgement =
        judge.is_engine() ? judge_scores(before.score, score) : judge_loss(verdict.loss);
  }
  return verdict;
}

}  // namespace hunch

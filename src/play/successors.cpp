#include "play/successors.h"

#include <cmath>

#include "play/finishing.h"

namespace hunch {
namespace {

/// How many of the first moves are worth a second pass. None is if the first has no rival.
size_t count_candidates(const MovePolicy& policy, const Query& query,
                        std::span<const MovePrediction> moves) {
  // A lower bar costs more passes, and plays no better.
  constexpr double kLeastShareOfFirst = 0.2;
  if (!query.for_play || moves.empty()) return 0;
  const auto barred = policy.draw_rule == DrawRule::RankLast
                          ? moves_that_squander(*query.game, moves)
                          : std::bitset<MoveList::kCapacity>();
  const size_t most = std::min<size_t>(policy.successors->moves, moves.size());
  size_t count = 0;
  while (count < most && !barred[count] && moves[count].p >= kLeastShareOfFirst * moves[0].p)
    ++count;
  return count > 1 ? count : 0;
}

/// For the side that has just moved.
double chance_after(const Game& successor, const Prediction& opinion) {
  const std::optional<Outcome> outcome = successor.outcome(true);
  const bool drawn = outcome && outcome->result == Result::Draw;
  return drawn || !opinion.wdl ? 0.5 : 1 - opinion.wdl->expected_score();
}

}  // namespace

void choose_by_successors(const Predictor& network, const MovePolicy& policy,
                          std::span<const Query> queries, std::span<Prediction> predictions) {
  std::vector<size_t> counts(queries.size());
  std::vector<Game> successors;
  for (size_t i = 0; i < queries.size(); ++i) {
    counts[i] = count_candidates(policy, queries[i], predictions[i].moves);
    for (const MovePrediction& move : std::span(predictions[i].moves).first(counts[i]))
      successors.emplace_back(*queries[i].game).play(move.move);
  }
  if (successors.empty()) return;
  std::vector<Query> questions;
  questions.reserve(successors.size());
  for (const Game& successor : successors) questions.push_back({&successor, {}, false});
  std::vector<Prediction> opinions(questions.size());
  network.predict(questions, opinions);

  size_t next = 0;
  for (size_t i = 0; i < queries.size(); ++i) {
    const std::span candidates = std::span(predictions[i].moves).first(counts[i]);
    double best = -HUGE_VAL;
    const MovePrediction* chosen = nullptr;
    for (const MovePrediction& move : candidates) {
      const double chance = chance_after(successors[next], opinions[next]);
      const double rank = std::log(move.p) + policy.successors->weight * chance;
      if (rank > best) {
        best = rank;
        chosen = &move;
      }
      ++next;
    }
    for (MovePrediction& move : candidates) move.p_play = &move == chosen ? 1 : 0;
  }
}

}  // namespace hunch

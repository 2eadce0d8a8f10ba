#include "review/insight.h"

#include <algorithm>

#include "chess/opening_names.h"

namespace hunch {
namespace {

std::optional<ScoredLine> look_after(Searches& searches, const Game& part, Move move,
                                     Effort effort) {
  const Game after = recent_part(part, move);
  if (const auto outcome = after.outcome(true); outcome && outcome->result == Result::Draw)
    return ScoredLine{{}, {move}};
  auto line = searches.look({after, effort});
  if (!line) return line;
  line->score = before_the_move(line->score);
  line->moves.insert(line->moves.begin(), move);
  return line;
}

}  // namespace

std::optional<ScoredLine> look_briefly(Searches& searches, const Game& part, Move move,
                                       Score best) {
  auto line = look_after(searches, part, move, Effort::Glance);
  if (!line || !searches.judge().is_engine() || loss_between(best, line->score) < kInaccuracyDrop)
    return line;
  return look_after(searches, part, move, Effort::Check);
}

bool is_sound(Score best, Score played, bool by_engine) {
  return loss_between(best, played) < kInaccuracyDrop &&
         judge_move(best, played, by_engine) == Judgement::None &&
         !changes_short_mate(best, played, by_engine);
}

std::optional<ScoredLine> look_closely(Searches& searches, const Game& part, Move move,
                                       Score best) {
  auto line = look_after(searches, part, move, Effort::Close);
  // A named line that seems to be an error is often a gambit.
  if (line && searches.judge().is_engine() &&
      judge_move(best, line->score, true) != Judgement::None &&
      is_in_book(part.position().after(move)))
    return look_after(searches, part, move, Effort::Deep);
  return line;
}

Insight::Insight(const Habits& of_position, ScoredLine best)
    : habits(&of_position), score(best.score), best_line(std::move(best.moves)) {
  if (!best_line.empty()) candidates.push_back({habits->of(best_line[0]), score});
}

void Insight::add_played(ScoredLine line) {
  const Candidate played = {habits->of(line.moves[0]), line.score, line.moves};
  if (played.move == candidates[0].move) {
    candidates[0] = played;
  } else if (is_better(candidates[0].score, played.score)) {
    candidates.push_back(played);
  } else {
    candidates.insert(candidates.begin(), played);
    best_line = std::move(line.moves);
  }
}

void Insight::add(Move move, Score given, std::vector<Move> line) {
  const Score best = candidates[0].score;
  if (candidate(move) == nullptr)
    candidates.push_back(
        {habits->of(move), is_better(given, best) ? best : given, std::move(line)});
}

bool Insight::add_alternatives(Searches& searches, const Game& part, bool close) {
  if (candidates.empty()) return true;
  const Score best = candidates[0].score;
  bool all = true;
  for (const Move move : habits->worth_showing) {
    if (candidate(move) != nullptr) continue;
    const auto line = (close ? look_closely : look_briefly)(searches, part, move, best);
    if (line) add(move, line->score, line->moves);
    all = all && line;
  }
  std::ranges::stable_sort(std::span(candidates).subspan(1), std::greater(), &Candidate::p);
  return all;
}

const Candidate* Insight::candidate(Move move) const {
  const auto found = std::ranges::find(candidates, move, &Candidate::move);
  return found == candidates.end() ? nullptr : &*found;
}

const Candidate* Insight::findable() const {
  constexpr double kFairChance = 0.1;
  const Candidate* found = nullptr;
  for (const Candidate& each : candidates) {
    const Score best = candidates[0].score;
    const bool errs = judge_move(best, each.score, true) != Judgement::None ||
                      changes_short_mate(best, each.score, true);
    if (each.p >= kFairChance && !errs && (found == nullptr || is_better(each.score, found->score)))
      found = &each;
  }
  return found;
}

Verdict make_verdict(const Insight& before, Move move, const Insight& after, Judgement judgement) {
  const Score played = before_the_move(after.score);
  return {.move = move,
          .judgement = judgement,
          .loss = std::max(0.0, loss_between(before.candidates[0].score, played)),
          .accuracy = move_accuracy(win_chance(before.candidates[0].score) - win_chance(played)),
          .centipawn_loss = std::max(0, before.score.centipawns() - played.centipawns())};
}

void explain(Verdict& verdict, const Insight& before, const Insight& after, bool by_engine) {
  ScoredLine played = {before_the_move(after.score), {verdict.move}};
  played.moves.insert(played.moves.end(), after.best_line.begin(), after.best_line.end());
  verdict.sound = verdict.judgement == Judgement::None &&
                  is_sound(before.candidates[0].score, played.score, by_engine);
  verdict.reasons = find_reasons(before.position(), {before.candidates[0].score, before.best_line},
                                 played, verdict.judgement != Judgement::None, by_engine);
}

}  // namespace hunch

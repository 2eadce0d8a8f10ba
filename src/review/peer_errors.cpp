#include "review/peer_errors.h"

#include <algorithm>

#include "util/hash.h"
#include "util/random.h"

namespace hunch {
namespace {

struct DrawnMove {
  Move move;
  double weight;
};

/// The draw depends on the position alone. Where the rare moves weigh little, it often gives none,
/// and otherwise one that counts for more.
std::optional<DrawnMove> draw_rare_move(const Habits& habits) {
  constexpr double kLeastWeight = 0.2;
  std::vector<const Popularity*> rare;
  double sum = 0;
  for (const Popularity& each : habits.moves) {
    if (std::ranges::count(habits.worth_showing, each.move) > 0) continue;
    rare.push_back(&each);
    sum += each.p_calibrated;
  }
  const double weight = std::max(sum, kLeastWeight);
  double rest = weight * Random(hash_bytes(habits.position.fen())).uniform();
  for (const Popularity* each : rare) {
    rest -= each->p_calibrated;
    if (rest < 0) return DrawnMove{each->move, weight};
  }
  return std::nullopt;
}

}  // namespace

std::optional<PeerErrors> find_peer_errors(const Insight& before, const Verdict& played,
                                           Searches& searches, const Game& part) {
  const ScoredLine best = {before.candidates[0].score, before.best_line};
  PeerErrors errors;
  if (judge_move(best.score, {-1, true}, true) == Judgement::None) return errors;

  std::vector<DrawnMove> moves;
  moves.reserve(before.habits->worth_showing.size() + 1);
  for (const Move move : before.habits->worth_showing)
    moves.push_back({move, before.habits->of(move).p_calibrated});
  if (const auto rare = draw_rare_move(*before.habits)) moves.push_back(*rare);
  for (const auto& [move, weight] : moves) {
    if (move == best.moves[0]) continue;
    const Candidate* known = before.candidate(move);
    const auto line = known != nullptr ? ScoredLine{known->score, known->line}
                                       : look_briefly(searches, part, move, best.score);
    if (!line) return std::nullopt;
    const Judgement judgement =
        move == played.move ? played.judgement : judge_move(best.score, line->score, true);
    if (judgement < Judgement::Mistake) continue;
    errors.chance += weight;
    for (const Reason& reason : find_reasons(before.position(), best, *line, true, true))
      errors.by_kind[reason.kind] += weight;
  }
  return errors;
}

}  // namespace hunch

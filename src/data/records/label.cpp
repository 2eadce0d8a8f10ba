#include "data/records/label.h"

#include <algorithm>
#include <cmath>

#include "util/logistic.h"

namespace hunch {

LabelScore LabelScore::of(Score score) {
  if (score.mate) {
    // "Mate in 0" means that the side to move is mated.
    return {.mate = score.value == 0 ? -1 : std::clamp(score.value, -kLongestMate, kLongestMate)};
  }
  return {std::clamp<double>(score.value, -kMostCentipawns, kMostCentipawns)};
}

LabelScore LabelScore::of_win_chance(double chance) {
  const double exact = std::log(chance / (1 - chance)) / kLogOddsPerCentipawn;
  return {std::round(1000 * std::clamp(exact, -kMostCentipawns, kMostCentipawns)) / 1000};
}

double LabelScore::win_chance() const {
  if (mate != 0) return mate > 0 ? 1 : 0;
  if (std::abs(centipawns) >= kMostCentipawns) return centipawns > 0 ? 1 : 0;
  return logistic(kLogOddsPerCentipawn * centipawns);
}

double LabelScore::merit() const {
  // A pawn matters less the further ahead one is. The highest score in centipawns comes to 1842.
  constexpr double kBend = 400;
  constexpr double kSlowestMate = 1900;
  constexpr double kPerMove = 60;
  constexpr int kMovesToldApart = 100;
  if (mate == 0) return kBend * std::asinh(centipawns / kBend);
  return std::copysign(kSlowestMate + kPerMove * std::max(0, kMovesToldApart - std::abs(mate)),
                       mate);
}

LabelScore LabelScore::for_previous_move() const {
  if (mate == 0) return {0 - centipawns};
  return {.mate = mate > 0 ? -mate : std::min(1 - mate, kLongestMate)};
}

const LabelScore* Label::score_of(Move move) const {
  const auto found = std::ranges::find(moves, move, &ScoredMove::move);
  return found == moves.end() ? nullptr : &found->score;
}

bool Label::agrees_with(Move move) const {
  if (!best) return false;
  const LabelScore* own = score_of(move);
  const LabelScore* top = score_of(*best);
  return move == *best || (own != nullptr && top != nullptr && *own == *top);
}

void Label::choose_best() {
  if (moves.empty()) return;
  const ScoredMove& top =
      *std::ranges::max_element(moves, {}, [](const auto& each) { return each.score.merit(); });
  best = top.move;
  score = top.score;
}

std::vector<Label> labels_from_evals(Color first_mover, std::span<const Move> moves,
                                     std::span<const std::optional<Evaluation>> evals) {
  std::vector<Label> labels;
  labels.reserve(evals.size());
  std::optional<LabelScore> before;
  Color mover = first_mover;
  for (size_t ply = 0; ply < evals.size(); ++ply, mover = ~mover) {
    Label label{.ply = static_cast<int>(ply), .score = std::exchange(before, std::nullopt)};
    if (const auto& eval = evals[ply]) {
      const bool mates = eval->mate && eval->value == 0;
      before = LabelScore::of({mover == White ? -eval->value : eval->value, eval->mate});
      label.moves = {{moves[ply], mates ? LabelScore{.mate = 1} : before->for_previous_move()}};
    }
    if (label.score || !label.moves.empty()) labels.push_back(std::move(label));
  }
  return labels;
}

}  // namespace hunch

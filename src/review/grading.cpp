#include "review/grading.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace hunch {
namespace {

double deviation(std::span<const double> values) {
  const auto size = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / size;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / size);
}

int merit_of(Score score) {
  constexpr int kMate = 100'000'000;
  return score.mate ? (score.value > 0 ? kMate : -kMate) - score.value : score.value;
}

}  // namespace

double shown_chance(Score score) {
  if (score.mate) return score.value > 0 ? 1 : 0;
  return win_chance(score);
}

bool is_better(Score score, Score other) { return merit_of(score) > merit_of(other); }

Score before_the_move(Score after) {
  return {after.mate && after.value <= 0 ? 1 - after.value : -after.value, after.mate};
}

Score after_the_move(Score before) {
  return {before.mate && before.value > 0 ? 1 - before.value : -before.value, before.mate};
}

Judgement judge_move(Score best, Score played, bool firm) {
  // Lichess marks such moves too, often only because one search saw a mate and the other did not.
  constexpr int kDecided = 700;
  if (played.centipawns() > kDecided || best.centipawns() < -kDecided) return Judgement::None;
  if (!firm) return loss_between(best, played) >= kSureDrop ? Judgement::Blunder : Judgement::None;
  if (best.mate || played.mate) return Judgement::Blunder;
  // Unlike its accuracy, Lichess's advice takes scores beyond ten pawns as they are.
  const double loss = win_chance(best.value) - win_chance(played.value);
  if (loss >= kBlunderDrop) return Judgement::Blunder;
  if (loss >= kMistakeDrop) return Judgement::Mistake;
  return loss >= kInaccuracyDrop ? Judgement::Inaccuracy : Judgement::None;
}

bool has_winning_material(const Position& position, Color color) {
  const Bitboard own = position.pieces(color) & ~position.pieces(King);
  const Bitboard knights = own & position.pieces(Knight);
  if (own != (knights | (own & position.pieces(Bishop)))) return true;
  // Two knights mate only a king that has something left to move.
  return count(own) > (own == knights && !several(position.pieces(~color)) ? 2 : 1);
}

double move_accuracy(double loss) {
  // Lichess's fitted curve, with the point that it adds for the engine's uncertainty.
  const double percent =
      103.1668100711649 * std::exp(-4.354415386753951 * loss) - 2.166924740191411;
  return std::clamp(percent / 100, 0.0, 1.0);
}

std::optional<double> game_accuracy(std::span<const double> chances, Color first_mover,
                                    Color color) {
  // Half a mean that stresses the moves where the game swung, and half a harmonic mean.
  const int plies = static_cast<int>(chances.size()) - 1;
  const int window = std::clamp(plies / 10, 2, 8);
  double moves = 0;
  double weights = 0;
  double weighted = 0;
  double inverses = 0;
  for (int ply = color == first_mover ? 0 : 1; ply < plies; ply += 2) {
    const double swing = chances[ply] - chances[ply + 1];
    const double accuracy = move_accuracy(color == White ? swing : -swing);
    const double weight =
        std::clamp(deviation(chances.subspan(std::max(0, ply + 2 - window), window)), 0.005, 0.12);
    ++moves;
    weights += weight;
    weighted += weight * accuracy;
    inverses += 1 / std::max(accuracy, 0.01);
  }
  if (moves == 0) return std::nullopt;
  return (weighted / weights + moves / inverses) / 2;
}

Stage stage_of(const Position& position, Stage so_far) {
  // Lichess's counts, with a move number in place of its measure of how mixed the armies are.
  const int pieces = count(position.occupied() & ~position.pieces(Pawn) & ~position.pieces(King));
  const bool developed = count(position.pieces(White) & rank_mask(0)) < 4 ||
                         count(position.pieces(Black) & rank_mask(7)) < 4;
  if (pieces <= 6) return Stage::Endgame;
  const bool middle = pieces <= 10 || developed || position.move_number() > 12;
  return std::max(so_far, middle ? Stage::Middlegame : Stage::Opening);
}

}  // namespace hunch

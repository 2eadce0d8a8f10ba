#include "play/finishing.h"

#include <algorithm>
#include <cmath>

#include "chess/exchange.h"
#include "chess/movegen.h"

namespace hunch {
namespace {

enum class Waste : uint8_t { None, Repeats, Draws };

Waste waste_of(const Game& game, Move move) {
  constexpr int kFiftyMoves = 100;
  const Position after = game.position().after(move);
  if (count_moves(after, 1) == 0) return after.in_check() ? Waste::None : Waste::Draws;
  const int seen = game.occurrences(after);
  if (seen >= 2 || after.insufficient_material() || after.halfmove_clock() >= kFiftyMoves - 1) {
    return Waste::Draws;
  }
  // Seven plies are the fewest in which a reply can bring a position about for the third time.
  const auto third_time = [&](Move reply) { return game.occurrences(after.after(reply)) >= 2; };
  if (after.halfmove_clock() >= 7 && std::ranges::any_of(MoveList(after), third_time))
    return Waste::Draws;
  return seen > 0 ? Waste::Repeats : Waste::None;
}

bool keeps_ahead(const Position& position, const MovePrediction& move) {
  constexpr double kClearlyBetter = 0.6;
  constexpr int kWinningPawns = 2;
  if (faces_lone_king(position)) return true;
  if (move.value) return *move.value > kClearlyBetter;
  const Position after = position.after(move.move);
  const Exchanges exchanges(after);
  int hanging = 0;
  for (const Square square : Squares(after.pieces(position.turn()) & ~after.pieces(King))) {
    hanging = std::max(hanging, exchanges.threat_to(square));
  }
  return material(after, position.turn()) - material(after, after.turn()) - hanging >=
             kWinningPawns &&
         !has_mate_in_one(after);
}

}  // namespace

std::bitset<MoveList::kCapacity> moves_that_squander(const Game& game,
                                                     std::span<const MovePrediction> moves) {
  std::array<Waste, MoveList::kCapacity> storage;
  const std::span wastes(storage.data(), moves.size());
  std::ranges::transform(moves, wastes.begin(),
                         [&](const auto& move) { return waste_of(game, move.move); });
  for (const Waste allowed : {Waste::None, Waste::Repeats}) {
    const auto too_much = [&](Waste waste) { return waste > allowed; };
    if (std::ranges::none_of(wastes, too_much)) break;
    const auto best = std::ranges::find_if_not(wastes, too_much);
    if (best == wastes.end() || !keeps_ahead(game.position(), moves[best - wastes.begin()]))
      continue;
    std::bitset<MoveList::kCapacity> flags;
    for (size_t i = 0; i < moves.size(); ++i) flags[i] = too_much(wastes[i]);
    return flags;
  }
  return {};
}

bool faces_lone_king(const Position& position) {
  return !several(position.pieces(~position.turn()));
}

double finishing_skill(const Context& context) {
  constexpr double kBeginner = 700;
  constexpr double kSure = 1400;
  return std::clamp((context.elo.value_or(kDefaultElo) - kBeginner) / (kSure - kBeginner), 0.0,
                    1.0);
}

void avoid_draws_by_rating(const Game& game, const Context& context,
                           std::span<MovePrediction> moves) {
  const auto squander = moves_that_squander(game, moves);
  if (squander.none()) return;
  // This is never quite zero, since the other moves may have no probability at all.
  const double kept = std::max(1 - finishing_skill(context), 1e-30);
  double sum = 0;
  for (size_t i = 0; i < moves.size(); ++i) sum += moves[i].p_play *= squander[i] ? kept : 1;
  for (MovePrediction& move : moves) move.p_play /= sum;
}

void favour_mates(const Position& position, const Context& context,
                  std::span<MovePrediction> moves) {
  const double odds =
      std::pow(10, std::clamp((context.elo.value_or(kDefaultElo) - 1000) / 500.0, 0.0, 1.0));
  if (!has_mate_in_one(position)) return;
  double sum = 0;
  for (MovePrediction& move : moves)
    sum += move.p_play *= is_checkmate(position.after(move.move)) ? odds : 1;
  for (MovePrediction& move : moves) move.p_play /= sum;
}

void rank_draws_last(const Game& game, Prediction& prediction) {
  const std::span moves(prediction.moves);
  const auto squander = moves_that_squander(game, moves);
  if (squander.none()) return;
  double least = 1;
  for (size_t i = 0; i < moves.size(); ++i) least = squander[i] ? least : moves[i].p;
  for (size_t i = 0; i < moves.size(); ++i) moves[i].p *= squander[i] ? least / 2 : 1;
  normalize_and_sort(moves);
  for (MovePrediction& move : moves) move.p_play = move.p;
  if (prediction.wdl_from_first_move) prediction.wdl = Wdl::of_chance(*moves[0].value);
}

}  // namespace hunch

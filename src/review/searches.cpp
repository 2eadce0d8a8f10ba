#include "review/searches.h"

#include <atomic>
#include <unordered_set>

#include "chess/movegen.h"
#include "review/grading.h"

namespace hunch {

void one_by_one(size_t count, const std::function<void(size_t)>& task) {
  for (size_t index = 0; index < count; ++index) task(index);
}

Game recent_part(const Game& game) {
  constexpr int kHistory = 8;
  constexpr int kLongestRepetition = 150;
  const int plies = std::min(
      game.plies(), std::clamp(game.position().halfmove_clock(), kHistory, kLongestRepetition));
  Game part(game.position(plies));
  for (const Move move : game.moves().last(plies)) part.play(move);
  return part;
}

Game recent_part(Game game, Move move) {
  game.play(move);
  return recent_part(game);
}

std::optional<ScoredLine> Searches::find(const Search& search) {
  const Position& position = search.game.position();
  if (count_moves(position, 1) == 0) return ScoredLine{{0, position.in_check()}};
  const auto found = answers_.find(search.key());
  if (found == answers_.end()) {
    wanted_.push_back(search);
    return std::nullopt;
  }
  ScoredLine line = found->second;
  const Color ahead = line.score.value > 0 ? position.turn() : ~position.turn();
  if (search.game.outcome(false) || (!line.score.mate && !has_winning_material(position, ahead)))
    line.score = {};
  return line;
}

std::optional<ScoredLine> Searches::look(const Search& search) {
  constexpr double kSteady = 0.15;
  auto line = find(search);
  if (!line || search.effort < Effort::Close || search.effort == Effort::Deepest ||
      line->score.mate || line->moves.empty() ||
      search.game.position().captured_by(line->moves[0]) == NoPiece)
    return line;
  const int effort = static_cast<int>(search.effort);
  const auto further =
      find({recent_part(search.game, line->moves[0]), static_cast<Effort>(effort - 1)});
  if (!further) return std::nullopt;
  if (std::abs(loss_between(line->score, before_the_move(further->score))) < kSteady) return line;
  return look({search.game, static_cast<Effort>(effort + 1), search.without});
}

double Searches::ask(const ForEach& for_each, double budget) {
  std::vector<Search> wanted = std::exchange(wanted_, {});
  const auto spare = std::span(wanted).subspan(std::exchange(urgent_, {}).value_or(wanted.size()));
  std::vector<Search> batch;
  std::unordered_set<uint64_t> keys;
  for (Search& search : std::span(wanted).first(wanted.size() - spare.size())) {
    if (budget <= 0) break;
    if (!keys.insert(search.key()).second) continue;
    budget -= search.share();
    batch.push_back(std::move(search));
  }
  // The longest go first, so that the threads end together.
  std::ranges::stable_sort(batch, std::greater(), &Search::effort);
  const size_t urgent = batch.size();
  std::ranges::move(spare, std::back_inserter(batch));
  std::atomic<size_t> running = urgent;
  std::vector<std::optional<ScoredLine>> lines(batch.size());
  for_each(batch.size(), [&](size_t i) {
    if (running > 0) lines[i] = judge_.answer(batch[i]);
    if (i < urgent) --running;
  });
  double answered = 0;
  for (size_t i = 0; i < batch.size(); ++i) {
    if (!lines[i]) continue;
    answers_[batch[i].key()] = std::move(*lines[i]);
    answered += batch[i].share();
  }
  return answered;
}

}  // namespace hunch

#include "review/game_scores.h"

#include "chess/movegen.h"
#include "chess/opening_names.h"
#include "review/reasons.h"

namespace hunch {

GameScores::GameScores(const Game& game, std::vector<std::optional<Score>> given)
    : moves_(game.moves().begin(), game.moves().end()),
      parts_{Game(game.start())},
      given_(std::move(given)),
      efforts_(given_.size(), Effort::Glance),
      settled_(moves_.size()) {
  for (const Move move : moves_) parts_.push_back(recent_part(parts_.back(), move));
  // The rules have the last word. A draw that could be claimed counts only if the game stops there.
  if (const auto outcome = game.outcome(true))
    given_.back() = Score{0, outcome->ending == Ending::Checkmate};
}

bool GameScores::settle(Searches& searches) {
  by_engine_ = searches.judge().is_engine();
  while (true) {
    const std::vector<bool> current = look(searches);
    if (!has_scores()) return false;
    std::vector<Effort> raised = efforts_;
    for (size_t ply = 0; ply < moves_.size(); ++ply) {
      for (const size_t end : {ply, ply + 1})
        raised[end] = std::max(raised[end], effort_needed(ply));
      if (ply > 0 && is_lone_swing(ply)) raised[ply] = std::max(raised[ply], Effort::Deep);
    }
    const auto stands = [&](size_t ply) { return current[ply] && raised[ply] == efforts_[ply]; };
    for (size_t ply = 0; ply < moves_.size(); ++ply) settled_[ply] = stands(ply) && stands(ply + 1);
    if (std::ranges::count(current, false) > 0) return false;
    if (raised == efforts_) return true;
    efforts_ = std::move(raised);
  }
}

std::vector<bool> GameScores::look(Searches& searches) {
  std::vector<ScoredLine> lines = lines_;
  lines.resize(parts_.size());
  std::vector<bool> current(parts_.size());
  for (size_t ply = 0; ply < parts_.size(); ++ply) {
    auto line = searches.look({parts_[ply], efforts_[ply]});
    if (!line) continue;
    lines[ply] = {given_[ply].value_or(line->score), std::move(line->moves)};
    current[ply] = true;
  }
  if (!has_scores() && std::ranges::count(current, false) > 0) return current;
  lines_ = std::move(lines);
  // This goes backwards, since a position's score may be corrected by that of the next.
  for (size_t ply = moves_.size(); ply-- > 0;) {
    if (current[ply] && current[ply + 1]) current[ply] = correct_overlooked(searches, ply);
  }
  return current;
}

/// The game's course shows what the judge overlooked in a position. False if that cannot be told
/// yet.
bool GameScores::correct_overlooked(Searches& searches, size_t ply) {
  if (std::min(efforts_[ply], efforts_[ply + 1]) < Effort::Close) return true;
  ScoredLine& line = lines_[ply];
  // A position is worth at least as much as any of its moves.
  if (!given_[ply] && loss_between(line.score, score_of_move(ply)) <= -kMistakeDrop)
    line = line_of_move(ply);
  if (line.moves[0] != moves_[ply] || by_scores(ply) == Judgement::None) return true;
  // Its own move has turned out badly. Either another was better, or all were worse than they
  // seemed.
  line.score = given_[ply].value_or(score_of_move(ply));
  if (count_moves(parts_[ply].position(), 2) < 2) return true;
  auto other = searches.look({parts_[ply], Effort::Close, moves_[ply]});
  if (!other) return false;
  if (is_better(other->score, score_of_move(ply)))
    line = {given_[ply].value_or(other->score), std::move(other->moves)};
  return true;
}

bool GameScores::is_firm(size_t ply) const {
  return by_engine_ || (given_[ply] && given_[ply + 1]);
}

Judgement GameScores::by_scores(size_t ply) const {
  return judge_move(lines_[ply].score, score_of_move(ply), is_firm(ply));
}

Judgement GameScores::seeming(size_t ply) const {
  return lines_[ply].moves[0] == moves_[ply] ? Judgement::None : by_scores(ply);
}

Effort GameScores::effort_needed(size_t ply) const {
  const Score best = lines_[ply].score;
  const Score played = score_of_move(ply);
  const double loss = loss_between(best, played);
  const bool marked = by_scores(ply) != Judgement::None;
  if (given_[ply] && given_[ply + 1]) return marked ? Effort::Close : Effort::Glance;

  // A gain is as suspect as a loss: it means that the move before was worse than it seemed.
  const double least = by_engine_ ? kInaccuracyDrop : kSureDrop;
  const bool remarkable = marked || (lines_[ply].moves[0] != moves_[ply] &&
                                     changes_short_mate(best, played, by_engine_));
  const Effort so_far = std::min(efforts_[ply], efforts_[ply + 1]);
  if (so_far == Effort::Glance)
    return remarkable || std::abs(loss) >= 0.6 * least ? Effort::Check : so_far;
  if (so_far == Effort::Check)
    return remarkable || std::abs(loss) >= (loss > 0 ? 0.9 : 1.4) * least ? Effort::Close : so_far;
  constexpr double kNearTheLine = 0.03;
  const bool doubtful = std::abs(loss - kBlunderDrop) < kNearTheLine ||
                        (marked && is_in_book(parts_[ply + 1].position()));
  return by_engine_ && doubtful ? Effort::Deep : Effort::Close;
}

/// A position that is misjudged makes errors of both the move to it and the move from it.
bool GameScores::is_lone_swing(size_t ply) const {
  constexpr double kBeyondDoubt = 0.3;
  const auto marks = {seeming(ply - 1), seeming(ply)};
  return by_engine_ && !given_[ply] && efforts_[ply] >= Effort::Close && !lines_[ply].score.mate &&
         std::min(marks) != Judgement::None && std::max(marks) == Judgement::Blunder &&
         loss_between(lines_[ply - 1].score, score_of_move(ply - 1)) < kBeyondDoubt;
}

ScoredLine GameScores::line_of_move(size_t ply) const {
  ScoredLine line = {score_of_move(ply), lines_[ply + 1].moves};
  line.moves.insert(line.moves.begin(), moves_[ply]);
  return line;
}

double GameScores::share_settled() const {
  return static_cast<double>(std::ranges::count(settled_, true)) /
         static_cast<double>(std::max<size_t>(settled_.size(), 1));
}

bool GameScores::has_given_scores() const {
  // The last may be the rules'.
  return std::any_of(given_.begin(), given_.end() - 1,
                     [](const auto& score) { return score.has_value(); });
}

bool GameScores::is_firm() const {
  return by_engine_ ||
         (has_given_scores() && std::count(given_.begin() + 1, given_.end(), std::nullopt) == 0);
}

}  // namespace hunch

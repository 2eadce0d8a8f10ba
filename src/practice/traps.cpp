#include "practice/traps.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "chess/movegen.h"
#include "chess/notation.h"
#include "review/insight_json.h"

namespace hunch {
namespace {

/// A reply that fewer play is not searched.
constexpr double kRarestReply = 0.015;

class TrapFinder {
 public:
  TrapFinder(const Reviewer& reviewer, const Game& game, const Context& context)
      : reviewer_(reviewer),
        game_(game),
        context_(for_opponent(context)),
        part_(recent_part(game)),
        by_engine_(reviewer.judge.is_engine()),
        searches_(reviewer.judge) {}

  Json run() {
    while (true) {
      complete_ = true;
      Json moves = look_at_moves();
      if (complete_) {
        return {{"elo", context_.elo.value_or(kDefaultElo)},
                {"moves", std::move(moves)},
                {"judge", write_judge(reviewer_.judge)}};
      }
      if (searches_.ask(reviewer_.for_each, HUGE_VAL) == 0) return nullptr;
    }
  }

 private:
  /// Notes a line that has yet to be searched.
  std::optional<ScoredLine> needed(std::optional<ScoredLine> line) {
    complete_ = complete_ && line;
    return line;
  }

  Json look_at_moves() {
    const auto best = needed(searches_.look({part_, Effort::Close}));
    if (!best) return nullptr;
    std::vector<Json> traps;
    for (const Move move : MoveList(part_.position())) {
      const auto line = move == best->moves[0] ? best : look_at_move(move, best->score);
      if (!line || !is_sound(best->score, line->score, by_engine_)) continue;
      traps.push_back(look_at_replies(move, is_better(line->score, best->score) ? *best : *line));
    }
    std::ranges::stable_sort(traps, std::greater(), [](const Json& trap) {
      return std::pair<double, double>(trap["goes_wrong"], trap["chance"]);
    });
    return traps;
  }

  /// Nothing for a move that plainly loses something.
  std::optional<ScoredLine> look_at_move(Move move, Score best) {
    const auto brief = needed(look_briefly(searches_, part_, move, best));
    if (!brief || loss_between(best, brief->score) >= kMistakeDrop) return std::nullopt;
    return needed(look_closely(searches_, part_, move, best));
  }

  Json look_at_replies(Move move, const ScoredLine& worth) {
    const Game part = recent_part(part_, move);
    Json errors = Json::array();
    double sum = 0;
    const auto best =
        part.outcome(true) ? std::nullopt : needed(searches_.look({part, Effort::Close}));
    for (const MovePrediction& reply :
         best ? replies_to(move) : std::span<const MovePrediction>()) {
      if (reply.p < kRarestReply || reply.move == best->moves[0]) continue;
      const auto brief = needed(look_briefly(searches_, part, reply.move, best->score));
      if (!brief || judge_move(best->score, brief->score, true) == Judgement::None) continue;
      const auto line = needed(look_closely(searches_, part, reply.move, best->score));
      const auto judgement =
          line ? judge_move(best->score, line->score, by_engine_) : Judgement::None;
      if (judgement < Judgement::Mistake) continue;
      sum += reply.p;
      std::string why;
      for (const Reason& reason : find_reasons(part.position(), *best, *line, true, by_engine_))
        why.append(why.empty() ? "" : " ").append(reason.text);
      errors.push_back(write_step(part.position(), reply.move));
      errors.back().update({{"p", rounded(reply.p)},
                            {"judgement", kJudgementNames[static_cast<size_t>(judgement)]},
                            {"why", why}});
    }
    Json trap = write_step(part_.position(), move);
    trap.update({{"chance", rounded(shown_chance(worth.score))},
                 {"goes_wrong", rounded(sum)},
                 {"errors", std::move(errors)}});
    return trap;
  }

  std::span<const MovePrediction> replies_to(Move move) {
    const auto [place, is_new] = replies_.try_emplace(to_uci(move));
    if (is_new) {
      Game after = game_;
      after.play(move);
      place->second = reviewer_.human.estimate(after, context_).moves;
    }
    return place->second;
  }

  const Reviewer& reviewer_;
  const Game& game_;
  Context context_;  ///< The opponent's.
  Game part_;
  bool by_engine_;
  Searches searches_;
  std::map<std::string, std::vector<MovePrediction>> replies_;
  bool complete_ = false;
};

}  // namespace

Json find_traps(const Reviewer& reviewer, const Game& game, const Context& context) {
  return TrapFinder(reviewer, game, context).run();
}

}  // namespace hunch

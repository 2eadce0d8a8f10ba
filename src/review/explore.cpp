#include "review/explore.h"

#include <cmath>

#include "predict/protocol.h"
#include "review/insight_json.h"

namespace hunch {
namespace {

class Exploration {
 public:
  Exploration(const Reviewer& reviewer, const Game& game, const Context& context,
              std::span<const KnownScore> known)
      : reviewer_(reviewer), games_{game, game}, known_(known), searches_(reviewer.judge) {
    if (game.plies() > 0) games_[1].undo();
    const std::array<Context, 2> contexts = {context, for_opponent(context)};
    reviewer.for_each(game.plies() > 0 ? 2 : 1, [&](size_t ago) {
      habits_[ago] =
          find_habits(reviewer.human, games_[ago], contexts[ago],
                      sweep_ratings(reviewer.human, games_[ago], contexts[ago]), ago == 0);
    });
  }

  Json run() {
    while (true) {
      std::optional<Insight> now = look_at_position();
      std::optional<Insight> previous = has_last_move() ? look_at_previous() : std::nullopt;
      if (now && (previous || !has_last_move())) return to_json(*now, previous);
      if (searches_.ask(reviewer_.for_each, HUGE_VAL) == 0) return nullptr;
    }
  }

 private:
  bool has_last_move() const { return games_[0].plies() > 0; }

  std::optional<Insight> look_at_position() {
    const Game part = recent_part(games_[0]);
    auto line = searches_.look({part, Effort::Close});
    if (!line) return std::nullopt;
    Insight insight(habits_[0], std::move(*line));
    if (!insight.add_alternatives(searches_, part, true)) return std::nullopt;
    if (const auto outcome = part.outcome(true); outcome && outcome->result == Result::Draw) {
      insight.score = {};
      for (Candidate& candidate : insight.candidates) candidate.score = {};
    }
    return insight;
  }

  std::optional<Insight> look_at_previous() {
    const Game part = recent_part(games_[1]);
    auto best = searches_.look({part, Effort::Close});
    if (!best) return std::nullopt;
    if (!known_.empty() && known_[0].move != best->moves[0]) best->moves = {known_[0].move};
    if (!known_.empty()) best->score = known_[0].score;
    Insight insight(habits_[1], *best);
    for (const auto& [move, score] : known_) insight.add(move, score);

    const Move played = games_[0].last_move();
    if (insight.candidate(played) == nullptr) {
      const auto line = look_closely(searches_, part, played, best->score);
      if (!line) return std::nullopt;
      insight.add(played, line->score);
    }
    return insight.add_alternatives(searches_, part, true) ? std::optional(insight) : std::nullopt;
  }

  Json to_json(Insight& now, const std::optional<Insight>& previous) const {
    Json json = {{"position", nullptr},
                 {"last_move", nullptr},
                 {"previous", nullptr},
                 {"opening", write_opening(games_[0])},
                 {"judge", write_judge(reviewer_.judge)},
                 {"ratings", kLadder}};
    if (previous) {
      const Move move = games_[0].last_move();
      const Score played = previous->candidate(move)->score;
      const bool by_engine = reviewer_.judge.is_engine();
      now.score = after_the_move(played);
      Verdict verdict = make_verdict(*previous, move, now,
                                     judge_move(previous->candidates[0].score, played, by_engine));
      explain(verdict, *previous, now, by_engine);
      json["last_move"] = write_verdict(*previous, verdict, now);
      json["previous"] = write_insight(*previous);
    }
    json["position"] = write_insight(now);
    json.update(write_identity(reviewer_.human));
    return json;
  }

  const Reviewer& reviewer_;
  /// These two are by how many moves ago.
  std::array<Game, 2> games_;
  std::array<Habits, 2> habits_;
  std::span<const KnownScore> known_;
  Searches searches_;
};

}  // namespace

Json explore_position(const Reviewer& reviewer, const Game& game, const Context& context,
                      std::span<const KnownScore> known) {
  return Exploration(reviewer, game, context, known).run();
}

}  // namespace hunch

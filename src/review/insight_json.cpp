#include "review/insight_json.h"

#include <cmath>

#include "chess/notation.h"

namespace hunch {
namespace {

Json write_line(Position position, std::span<const Move> moves) {
  constexpr size_t kLongestLine = 6;
  Json line = Json::array();
  for (const Move move : moves.first(std::min(moves.size(), kLongestLine))) {
    line.push_back(write_step(position, move));
    position.play(move);
  }
  return line;
}

/// From White's side, as PGN's %eval is.
Json write_score(Score score, Color mover) {
  return {{score.mate ? "mate" : "cp", mover == White ? score.value : -score.value}};
}

Json write_candidate(const Position& position, const Candidate& candidate) {
  Json by_rating = Json::array();
  for (const double p : candidate.by_rating) by_rating.push_back(rounded(p));
  return {{"uci", to_uci(candidate.move)},
          {"san", to_san(position, candidate.move)},
          {"p", rounded(candidate.p)},
          {"chance", rounded(win_chance(candidate.score))},
          {"by_rating", std::move(by_rating)}};
}

}  // namespace

double rounded(double value) { return std::round(value * 1e4) / 1e4; }

Json write_step(const Position& position, Move move) {
  const Position after = position.after(move);
  return {{"uci", to_uci(move)},
          {"san", to_san(position, move)},
          {"fen", after.fen()},
          {"check", after.in_check() ? Json(square_name(after.king(after.turn()))) : Json()}};
}

Json write_insight(const Insight& insight) {
  const Position& position = insight.position;
  const auto for_white = [&](double chance) {
    return rounded(position.turn() == White ? chance : 1 - chance);
  };
  Json candidates = Json::array();
  for (const Candidate& candidate : insight.candidates)
    candidates.push_back(write_candidate(position, candidate));
  return {{"fen", position.fen()},
          {"elo", insight.context.elo.value_or(kDefaultElo)},
          {"eval", write_score(insight.score, position.turn())},
          {"objective", for_white(win_chance(insight.score))},
          {"practical", insight.practical ? Json(for_white(*insight.practical)) : Json()},
          {"best_line", write_line(position, insight.best_line)},
          {"findable", insight.candidates.empty() ? Json() : Json(to_uci(insight.findable().move))},
          {"candidates", std::move(candidates)}};
}

Json write_verdict(const Insight& before, const Verdict& verdict, const Insight& after) {
  const Candidate& played = before.candidate(verdict.move);
  const bool marked = verdict.judgement != Judgement::None;
  Json json = write_step(before.position, verdict.move);
  json.update(
      {{"number", before.position.move_number()},
       {"color", kColorKeys[before.position.turn()]},
       {"p", rounded(played.p)},
       {"p_stronger", rounded(played.p_stronger)},
       {"loss", rounded(verdict.loss)},
       {"accuracy", rounded(move_accuracy(verdict.loss))},
       {"judgement",
        marked ? Json(kJudgementNames[static_cast<size_t>(verdict.judgement)]) : Json()},
       {"punishment", marked ? write_line(after.position, after.best_line) : Json::array()}});
  return json;
}

Json write_judge(const Judge& judge) {
  // The figures are those of `./run bench-review`, in docs/review.md.
  constexpr std::string_view kCaveat =
      "These marks are estimates by Hunch's own small model. Stockfish confirms about half of "
      "its blunders, and it finds about three in five of Stockfish's.";
  constexpr std::string_view kCure =
      "For firm marks, install Stockfish (sudo apt install stockfish, brew install stockfish, or "
      "from stockfishchess.org) and start Hunch again.";
  return {{"name", judge.name()},
          {"engine", judge.is_engine()},
          {"caveat", judge.is_engine() ? Json() : Json(kCaveat)},
          {"cure", judge.is_engine() ? Json() : Json(kCure)}};
}

}  // namespace hunch

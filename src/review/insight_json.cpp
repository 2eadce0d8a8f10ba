#include "review/insight_json.h"

#include <cmath>

#include "chess/notation.h"
#include "chess/opening_names.h"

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
          {"eval", write_score(candidate.score, position.turn())},
          {"chance", rounded(shown_chance(candidate.score))},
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
  const Position& position = insight.position();
  const Habits& habits = *insight.habits;
  const Candidate* findable = insight.findable();
  const auto for_white = [&](double chance) {
    return rounded(position.turn() == White ? chance : 1 - chance);
  };
  Json candidates = Json::array();
  for (const Candidate& candidate : insight.candidates)
    candidates.push_back(write_candidate(position, candidate));
  return {{"fen", position.fen()},
          {"elo", habits.context.elo.value_or(kDefaultElo)},
          {"eval", write_score(insight.score, position.turn())},
          {"objective", for_white(shown_chance(insight.score))},
          {"practical", habits.practical ? Json(for_white(*habits.practical)) : Json()},
          {"best_line", write_line(position, insight.best_line)},
          {"findable", findable == nullptr ? Json() : Json(to_uci(findable->move))},
          {"candidates", std::move(candidates)}};
}

Json write_verdict(const Insight& before, const Verdict& verdict, const Insight& after) {
  const Candidate& played = *before.candidate(verdict.move);
  const bool marked = verdict.judgement != Judgement::None;
  Json reasons = Json::array();
  for (const auto& [kind, text] : verdict.reasons)
    reasons.push_back({{"kind", kind}, {"text", text}});
  Json json = write_step(before.position(), verdict.move);
  json.update(
      {{"number", before.position().move_number()},
       {"color", kColorKeys[before.position().turn()]},
       {"p", rounded(played.p)},
       {"p_stronger", rounded(played.p_stronger)},
       {"loss", rounded(verdict.loss)},
       {"accuracy", rounded(verdict.accuracy)},
       {"judgement",
        marked ? Json(kJudgementNames[static_cast<size_t>(verdict.judgement)]) : Json()},
       {"sound", verdict.sound},
       {"reasons", std::move(reasons)},
       {"punishment", marked ? write_line(after.position(), after.best_line) : Json::array()}});
  return json;
}

Json write_opening(const Game& game) {
  const auto opening = name_opening(game);
  if (!opening) return nullptr;
  return {{"eco", opening->eco}, {"name", opening->name}, {"book_plies", opening->book_plies}};
}

Json write_judge(const Judge& judge, bool firm) {
  constexpr std::string_view kCaveat = "Without an engine, only plain blunders are marked.";
  constexpr std::string_view kCure =
      "For every error and for accuracy, install Stockfish (sudo apt install stockfish, brew "
      "install stockfish, or from stockfishchess.org) and leave out --no-engine.";
  firm = firm || judge.is_engine();
  return {{"name", judge.name()},
          {"engine", judge.is_engine()},
          {"caveat", firm ? Json() : Json(kCaveat)},
          {"cure", firm ? Json() : Json(kCure)}};
}

}  // namespace hunch

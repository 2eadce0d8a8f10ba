// The calls about practice.
#include "chess/movegen.h"
#include "model/model.h"
#include "practice/difficulty.h"
#include "practice/opponent.h"
#include "practice/repertoire_report.h"
#include "practice/traps.h"
#include "predict/fields.h"
#include "predict/question.h"
#include "review/insight_json.h"
#include "review/peer_comparison.h"
#include "service/service.h"

namespace hunch {

Json Service::difficulty(const Json& request, const ForEach& for_each) const {
  constexpr int kLongestSolution = 99;
  check_request(request,
                std::array<std::string_view, 6>{"fen", "moves", "elo", "id", "solution", "judge"});
  Json asked = request;
  for (const char* own : {"solution", "judge"}) asked.erase(own);
  const Question question(asked, max_plies);
  const Game& game = question.game();
  if (MoveList(game.position()).empty())
    fail("there is no move to find in {}", game.position().fen());

  const Game solved =
      read_game({{"fen", game.position().fen()}, {"moves", request.value("solution", Json())}},
                kLongestSolution);
  std::vector<Move> solution(solved.moves().begin(), solved.moves().end());
  const Judge& judge = judge_for(request);
  if (solution.empty()) {
    for_each(1, [&](size_t) {
      solution = {judge.answer({recent_part(game), Effort::Deep}).value().moves[0]};
    });
  }
  std::vector<int> elos;
  for (const Query& query : question.queries())
    elos.push_back(query.context.elo.value_or(kDefaultElo));
  const auto built_in = [&](std::string_view name) -> const Predictor& {
    return *std::ranges::find(served, name, &ServedModel::name)->predictor;
  };
  Json answer = DifficultyModels{built_in(kDefaultModel), built_in(kStrongModel)}.describe(
      game, solution, elos);
  answer["judge"] = solved.plies() > 0 ? Json() : Json(judge.name());
  return with_id_of(request, std::move(answer));
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): the server calls them all alike.
Json Service::insights(const Json& request) const {
  check_request(request, std::array<std::string_view, 1>{"games"});
  return compare_with_peers(request.value("games", Json()));
}

Json Service::opponent(const Json& request) const {
  check_request(request, std::array<std::string_view, 2>{"pgn", "player"});
  return describe_opponent(Collection(
      source_of(read_pgn(request)),
      {.player = text_field(request, "player"), .most = kMostListed, .max_plies = max_plies}));
}

Json Service::repertoire(const Json& request, const ForEach& for_each) const {
  check_request(request, std::array<std::string_view, 4>{"pgn", "color", "elo", "games"});
  std::optional<Color> color;
  if (const auto name = text_field(request, "color"))
    color = kColors[index_of_name("colour", *name, kColorKeys)];
  const int elo = rating_field(request, "elo").value_or(kDefaultElo);
  const Json* games = find_field(request, "games");
  if (games != nullptr && !games->is_array()) fail("games is a list, with the moves of each game");

  Json answer;
  for_each(1, [&](size_t) {
    const Repertoire lines(read_pgn(request), color);
    Departures departures(lines);
    for (size_t i = 0; games != nullptr && i < games->size(); ++i)
      departures.add(read_game({{"moves", (*games)[i]}}, max_plies));
    answer = survey_repertoire(lines, human, {elo, elo});
    answer["departures"] = departures.to_json();
  });
  return answer;
}

Json Service::traps(const Json& json, const ForEach& for_each) const {
  const auto [game, context] = read_request(json, max_plies, {"judge"});
  Json answer = find_traps({human, judge_for(json), for_each}, game, context);
  return answer.is_null() ? answer : with_id_of(json, std::move(answer));
}

}  // namespace hunch

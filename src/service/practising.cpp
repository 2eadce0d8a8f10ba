// The calls about practice.
#include "chess/movegen.h"
#include "model/model.h"
#include "practice/difficulty.h"
#include "predict/fields.h"
#include "predict/question.h"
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

}  // namespace hunch

// The calls that need only the rules, so that the page has none of its own.
#include <algorithm>

#include "chess/movegen.h"
#include "play/flag.h"
#include "predict/fields.h"
#include "predict/protocol.h"
#include "review/insight_json.h"
#include "service/service.h"

namespace hunch {
namespace {

PgnTags read_tags(const Json& request) {
  PgnTags tags;
  const Json* given = find_field(request, "tags");
  if (given == nullptr) return tags;
  if (!given->is_object()) fail("tags must be an object, not {}", quote(to_text(*given)));
  for (const auto& [name, value] : given->items()) {
    const auto fits = [](char c) { return is_letter(c) || is_digit(c) || c == '_'; };
    if (name.empty() || !std::ranges::all_of(name, fits)) fail("{} cannot name a tag", quote(name));
    if (is_written_from_the_game(name))
      fail("the tag {} is written from the game, and cannot be given", name);
    std::string text = as_text(value, "each tag");
    std::ranges::replace_if(text, is_space, ' ');
    tags.emplace_back(name, std::move(text));
  }
  return tags;
}

std::vector<std::optional<double>> read_clocks(const Json& request) {
  std::vector<std::optional<double>> clocks;
  const Json* given = find_field(request, "clocks");
  if (given == nullptr) return clocks;
  if (!given->is_array()) fail("clocks must be a list, not {}", quote(to_text(*given)));
  for (const Json& clock : *given)
    clocks.push_back(number_field({{"each clock", clock}}, "each clock", {0, kLongestClock}));
  return clocks;
}

}  // namespace

Json Service::position(const Json& request) const {
  check_request(request, std::array<std::string_view, 2>{"fen", "moves"});
  const Game game = read_game(request, max_plies);
  const Position& now = game.position();
  Json moves = Json::array();
  for (int ply = 0; ply < game.plies(); ++ply)
    moves.push_back(write_step(game.position(game.plies() - ply), game.moves()[ply]));
  Json legal = Json::array();
  for (const Move move : MoveList(now)) legal.push_back(write_step(now, move));
  const auto outcome = game.outcome(true);
  return {{"start", game.start().fen()},
          {"fen", now.fen()},
          {"moves", std::move(moves)},
          {"legal", std::move(legal)},
          {"outcome", outcome ? write_outcome(*outcome) : Json()},
          {"result_of_flag", to_string(result_of_flag(now, now.turn()))}};
}

Json Service::pgn(const Json& request) const {
  check_request(request,
                std::array<std::string_view, 5>{"fen", "moves", "clocks", "tags", "result"});
  const std::string text = text_field(request, "result").value_or("*");
  const auto result = parse_result(text);
  if (!result) fail("result must be 1-0, 0-1, 1/2-1/2 or *, not {}", quote(text));
  return {{"pgn", write_pgn(read_game(request, max_plies), read_tags(request), *result,
                            read_clocks(request))}};
}

}  // namespace hunch

// The calls about finished games and free exploration.
#include "predict/fields.h"
#include "predict/protocol.h"
#include "review/collection.h"
#include "service/service.h"

namespace hunch {
namespace {

std::unique_ptr<ByteSource> read_pgn(const Json& request) {
  auto text = text_field(request, "pgn");
  if (!text) fail("the request needs pgn, the text of one or more games");
  return source_of(std::move(*text));
}

}  // namespace

const Judge& Service::judge_for(const Json& request) const {
  constexpr std::array<std::string_view, 3> kNames = {"auto", "engine", "model"};
  const std::string_view wanted =
      kNames[index_of_name("judge", text_field(request, "judge").value_or("auto"), kNames)];
  if (wanted == "engine" && engine_judge == nullptr) fail("Stockfish is not in use here");
  return wanted == "model" || engine_judge == nullptr ? model_judge : *engine_judge;
}

Json Service::games(const Json& request) const {
  check_request(request, std::array<std::string_view, 1>{"pgn"});
  return Collection(read_pgn(request), {.most = kMostListed, .max_plies = max_plies}).list();
}

Json Service::review(const Json& request, const ForEach& for_each) const {
  check_request(request, std::array<std::string_view, 6>{"pgn", "game", "player", "white_elo",
                                                         "black_elo", "judge"});
  const Collection collection(
      read_pgn(request),
      {whole_field(request, "game", {1}), text_field(request, "player"), kMostReviewed, max_plies});
  if (collection.has_more())
    fail("a review may cover at most {} games; choose one with game", kMostReviewed);
  return collection.review(
      {human, judge_for(request), for_each},
      {rating_field(request, "white_elo"), rating_field(request, "black_elo")});
}

Json Service::explore(const Json& json, const ForEach& for_each) const {
  const Request request = read_request(json, max_plies, {"judge"});
  const Reviewer reviewer{human, judge_for(json), for_each};
  return with_id_of(json, reviewer.explore(request.game, request.context));
}

}  // namespace hunch

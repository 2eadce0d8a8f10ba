// The calls about finished games and free exploration.
#include "chess/notation.h"
#include "predict/fields.h"
#include "predict/protocol.h"
#include "review/collection.h"
#include "review/explore.h"
#include "service/service.h"
#include "util/hash.h"

namespace hunch {
namespace {

std::vector<KnownScore> read_known_scores(const Json& request, const Game& game) {
  constexpr size_t kMost = 32;
  constexpr Range kScores = {-1e6, 1e6};
  const Json* list = find_field(request, "known");
  if (list == nullptr) return {};
  if (!list->is_array() || list->size() > kMost || game.plies() == 0)
    fail("known is a list of at most {} moves of the position before the last move", kMost);
  const Position& position = game.position(1);
  std::vector<KnownScore> known;
  for (const Json& entry : *list) {
    check_request(entry, std::array<std::string_view, 2>{"uci", "eval"});
    const Json* eval = find_field(entry, "eval");
    const auto mate = eval == nullptr ? std::nullopt : whole_field(*eval, "mate", kScores);
    const auto value = mate || eval == nullptr ? mate : whole_field(*eval, "cp", kScores);
    if (!value || mate == 0) fail("each known move needs an eval, with cp or a mate that is not 0");
    known.push_back({parse_move(position, text_field(entry, "uci").value_or("")),
                     {position.turn() == White ? *value : -*value, mate.has_value()}});
  }
  return known;
}

}  // namespace

std::string read_pgn(const Json& request) {
  auto text = text_field(request, "pgn");
  if (!text) fail("the request needs pgn, the text of one or more games");
  return std::move(*text);
}

ArchivePart read_archive_part(const Json& request) {
  constexpr std::array<std::string_view, 2> kSites = {"lichess", "chess.com"};
  check_request(request,
                std::array<std::string_view, 5>{"site", "name", "since", "until", "month"});
  const auto time = [&](const char* key) -> std::optional<int64_t> {
    const auto seconds = number_field(request, key, {0, 1e11});
    return seconds ? std::optional(static_cast<int64_t>(*seconds)) : std::nullopt;
  };
  return {index_of_name("site", text_field(request, "site").value_or("lichess"), kSites) == 0,
          text_field(request, "name").value_or(""),
          {time("since"), time("until")},
          text_field(request, "month").value_or("")};
}

const Judge& Service::judge_for(const Json& request) const {
  constexpr std::array<std::string_view, 3> kNames = {"auto", "engine", "model"};
  const std::string_view wanted =
      kNames[index_of_name("judge", text_field(request, "judge").value_or("auto"), kNames)];
  if (wanted == "engine" && engine_judge == nullptr) fail("Stockfish is not in use here");
  return wanted == "model" || engine_judge == nullptr ? model_judge : *engine_judge;
}

Json Service::games(const Json& request) const {
  check_request(request, std::array<std::string_view, 3>{"pgn", "player", "allow_empty"});
  return list_games(read_pgn(request), text_field(request, "player").value_or(""),
                    flag_field(request, "allow_empty").value_or(false));
}

Json Service::list_games(std::string pgn, std::string owner, bool allow_empty) const {
  return Collection(source_of(std::move(pgn)), {.owner = std::move(owner),
                                                .most = kMostListed,
                                                .max_plies = max_plies,
                                                .allow_empty = allow_empty})
      .list();
}

Json Service::review(const Json& request, const ForEach& for_each) const {
  check_request(request, std::array<std::string_view, 7>{"pgn", "game", "player", "white_elo",
                                                         "black_elo", "judge", "partial"});
  const bool partial = flag_field(request, "partial").value_or(false);
  const Collection collection(source_of(read_pgn(request)),
                              {.number = whole_field(request, "game", {1}),
                               .player = text_field(request, "player"),
                               .most = partial ? 1 : kMostReviewed,
                               .max_plies = max_plies});
  if (collection.has_more() && partial)
    fail("a partial review is of one game; choose it with game");
  if (collection.has_more())
    fail("a review may cover at most {} games; choose one with game", kMostReviewed);
  const Reviewer reviewer{human, judge_for(request), for_each};
  const GivenRatings ratings = {rating_field(request, "white_elo"),
                                rating_field(request, "black_elo")};
  Json entries = Json::array();
  for (const PgnGame& game : collection.games()) {
    Json review = partial ? review_in_part(request, reviewer, game, ratings)
                          : review_game(reviewer, game, ratings);
    if (review.is_null()) return nullptr;
    entries.push_back(collection.entry(entries.size(), std::move(review)));
  }
  return collection.report(std::move(entries));
}

Json Service::review_in_part(const Json& request, const Reviewer& reviewer, const PgnGame& game,
                             const GivenRatings& ratings) const {
  // About half a second of two cores, in shares of the usual search.
  constexpr double kBudget = 12;
  const uint64_t key = hash_bytes(to_text(request));
  const auto open = open_reviews->find(key).value_or(std::make_shared<OpenReview>());
  open_reviews->add(key, open);
  const std::scoped_lock lock(open->mutex);
  if (!open->review) open->review.emplace(reviewer, game, ratings);
  return open->review->advance(reviewer.for_each, kBudget) ? open->review->to_json() : Json();
}

Json Service::explore(const Json& json, const ForEach& for_each) const {
  const auto [game, context] = read_request(json, max_plies, {"judge", "known"});
  Json answer = explore_position({human, judge_for(json), for_each}, game, context,
                                 read_known_scores(json, game));
  return answer.is_null() ? answer : with_id_of(json, std::move(answer));
}

}  // namespace hunch

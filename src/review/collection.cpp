#include "review/collection.h"

#include <algorithm>

#include "predict/fields.h"
#include "review/insight_json.h"
#include "review/summary.h"

namespace hunch {
namespace {

/// A text of nothing but broken games must not make an answer many times its size.
constexpr size_t kMostSkipped = 1000;

std::optional<PgnFault> why_not(const PgnGame& game, uint64_t line, int max_plies) {
  if (game.moves.empty()) return PgnFault{"no_moves", "it has no moves", line};
  if (std::ssize(game.moves) <= max_plies) return std::nullopt;
  return PgnFault{"too_long", fmt::format("it is longer than the limit of {} plies", max_plies),
                  line};
}

/// A game that the rules have ended has that result, whatever its text leaves out.
void complete_result(PgnGame& pgn) {
  if (pgn.result != Result::Unknown) return;
  Game game(pgn.start);
  for (const PgnMove& each : pgn.moves) game.play(each.move);
  if (const auto outcome = game.outcome(false)) pgn.result = outcome->result;
}

/// As the games spell it.
std::optional<std::string> find_player(std::span<const PgnGame> games, const std::string& player) {
  for (const PgnGame& game : games) {
    for (const Color color : kColors) {
      if (same_name(player_name(game, color), player)) return player_name(game, color);
    }
  }
  return std::nullopt;
}

}  // namespace

Collection::Collection(std::unique_ptr<ByteSource> source, const GameChoice& selection)
    : player_(selection.player) {
  PgnSplitter splitter(std::move(source));
  int number = 0;
  while (auto text = splitter.next()) {
    auto parsed = parse_pgn(*text);
    if (std::holds_alternative<NotAGame>(parsed)) continue;
    if (++number < selection.number.value_or(0)) continue;
    if (number > selection.number.value_or(number)) break;
    auto* game = std::get_if<PgnGame>(&parsed);
    if (game != nullptr && player_ && !find_player({game, 1}, *player_)) continue;
    const auto fault = game != nullptr ? why_not(*game, text->line, selection.max_plies)
                                       : std::get<PgnFault>(parsed);
    if (fault) {
      if (skipped_.size() == kMostSkipped) continue;
      skipped_.push_back({{"game", number},
                          {"line", fault->line},
                          {"reason", fault->reason},
                          {"detail", fault->detail}});
    } else if (games_.size() == selection.most) {
      more_ = true;
      break;
    } else {
      complete_result(*game);
      games_.push_back(std::move(*game));
      numbers_.push_back(number);
      texts_.emplace_back(trim(text->text));
    }
  }
  if (!games_.empty()) {
    player_ = find_player(games_, player_.value_or(selection.owner));
    if (!player_) player_ = main_player(games_);
    return;
  }
  if (number == 0) fail("there is no game in it; PGN looks like 1. e4 e5 2. Nf3");
  if (number < selection.number.value_or(0))
    fail("there is no game {}; the last is game {}", *selection.number, number);
  if (player_ && (skipped_.empty() || number > std::ssize(skipped_)))
    fail("{} plays in no game that can be read", quote(*player_));
  const Json& first = skipped_[0];
  fail("{}game {}, line {}: {}", skipped_.size() > 1 ? "no game can be reviewed; " : "",
       first["game"].get<int>(), first["line"].get<uint64_t>(), first["detail"].get<std::string>());
}

Json Collection::list() const {
  Json entries = Json::array();
  for (size_t i = 0; i < games_.size(); ++i) {
    const PgnGame& game = games_[i];
    Json entry = {{"game", numbers_[i]},
                  {"event", game.tag("Event")},
                  {"date", game.tag(game.tag("Date").empty() ? "UTCDate" : "Date")},
                  {"time_control", game.tag("TimeControl")},
                  {"result", to_string(game.result)},
                  {"plies", game.moves.size()},
                  {"pgn", texts_[i]}};
    for (const Color color : kColors) {
      const auto rating = rating_in(game, color);
      entry[kColorKeys[color]] = {{"name", player_name(game, color)},
                                  {"elo", rating ? Json(rating->written) : Json()}};
    }
    entries.push_back(std::move(entry));
  }
  return {{"games", std::move(entries)},
          {"skipped", skipped_},
          {"player", or_null(player_)},
          {"more", more_}};
}

Json Collection::entry(size_t index, Json review) const {
  review["game"] = numbers_[index];
  if (!player_ || !find_player({&games_[index], 1}, *player_)) return review;
  Json own = Json::array();
  for (const size_t ply : review["lessons"]) {
    const Json& side = review[review["moves"][ply]["color"].get<std::string>()];
    if (same_name(side["name"].get<std::string>(), *player_)) own.push_back(ply);
  }
  review["lessons"] = std::move(own);
  return review;
}

Json Collection::report(Json entries) const {
  Json json = {{"summary", summarize(entries, player_)}, {"skipped", skipped_}};
  json["games"] = std::move(entries);
  return json;
}

}  // namespace hunch

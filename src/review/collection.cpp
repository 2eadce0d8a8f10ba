#include "review/collection.h"

#include <algorithm>
#include <numeric>

#include "chess/notation.h"
#include "predict/fields.h"
#include "review/insight_json.h"
#include "review/summary.h"
#include "util/hash.h"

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

constexpr size_t kOpeningPlies = 40;

/// The same for every export of a game. Sites and programs write its date in different time zones,
/// or not at all, so that counts only in a short game, which two players may well repeat. Libraries
/// of games store it, so it is fixed for good.
std::string lasting_id(const PgnGame& game, std::optional<int64_t> time) {
  std::string text = fmt::format("{}\n{}\n{}\n", to_lower(player_name(game, White)),
                                 to_lower(player_name(game, Black)), game.start.fen());
  for (const PgnMove& each : game.moves) text += to_uci(each.move) + ' ';
  if (game.moves.size() < kOpeningPlies && time) text += std::to_string(*time);
  return to_hex(hash_bytes(text));
}

/// In UCI. Empty for a game from a position of its own.
std::string first_moves(const PgnGame& game) {
  std::string text;
  if (game.start != Position::start()) return text;
  for (size_t ply = 0; ply < std::min(kOpeningPlies, game.moves.size()); ++ply)
    text.append(ply > 0 ? " " : "").append(to_uci(game.moves[ply].move));
  return text;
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
  bool filtered = false;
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
      continue;
    }
    complete_result(*game);
    const GameInfo info = to_record(*game).info;
    if (selection.filter && !selection.filter(info)) {
      filtered = true;
      continue;
    }
    games_.push_back(std::move(*game));
    places_.push_back({number, info.time, std::string(trim(text->text))});
    if (games_.size() / 2 > selection.most) keep_newest(selection.most);
  }
  keep_newest(selection.most);
  if (games_.empty() && !selection.allow_empty) fail_for_none(selection, number, filtered);
  player_ = find_player(games_, player_.value_or(selection.owner));
  if (!player_) player_ = main_player(games_);
}

void Collection::fail_for_none(const GameChoice& selection, int read, bool filtered) const {
  if (read == 0) fail("there is no game in it; PGN looks like 1. e4 e5 2. Nf3");
  if (read < selection.number.value_or(0))
    fail("there is no game {}; the last is game {}", *selection.number, read);
  if (filtered) fail("no game is of those dates and speeds");
  if (player_ && (skipped_.empty() || read > std::ssize(skipped_)))
    fail("{} plays in no game that can be read", quote(*player_));
  const Json& first = skipped_[0];
  fail("{}game {}, line {}: {}", skipped_.size() > 1 ? "no game can be reviewed; " : "",
       first["game"].get<int>(), first["line"].get<uint64_t>(), first["detail"].get<std::string>());
}

std::vector<size_t> Collection::newest_first() const {
  std::vector<size_t> order(games_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return places_[i].time; });
  return order;
}

void Collection::keep_newest(size_t most) {
  if (games_.size() <= most) return;
  more_ = true;
  std::vector<size_t> kept = newest_first();
  kept.resize(most);
  std::ranges::sort(kept);
  for (size_t i = 0; i < most; ++i) {
    std::swap(games_[i], games_[kept[i]]);
    std::swap(places_[i], places_[kept[i]]);
  }
  games_.resize(most);
  places_.resize(most);
}

Json Collection::list() const {
  Json entries = Json::array();
  for (size_t i = 0; i < games_.size(); ++i) {
    const PgnGame& game = games_[i];
    Json entry = {{"game", places_[i].number},
                  {"id", lasting_id(game, places_[i].time)},
                  {"event", game.tag("Event")},
                  {"date", game.tag(game.tag("Date").empty() ? "UTCDate" : "Date")},
                  {"time", or_null(places_[i].time)},
                  {"time_control", game.tag("TimeControl")},
                  {"speed", kSpeedNames[static_cast<size_t>(game.speed)]},
                  {"result", to_string(game.result)},
                  {"plies", game.moves.size()},
                  {"first_moves", first_moves(game)},
                  {"pgn", places_[i].text}};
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
  review["game"] = places_[index].number;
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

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

bool plays_in(const PgnGame& game, const std::string& player) {
  return std::ranges::any_of(
      kColors, [&](Color color) { return same_name(player_name(game, color), player); });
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
    if (game != nullptr && player_ && !plays_in(*game, *player_)) continue;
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
      games_.push_back(std::move(*game));
      numbers_.push_back(number);
      texts_.emplace_back(trim(text->text));
    }
  }
  if (!games_.empty()) {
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

Json Collection::review(const Reviewer& reviewer, const std::array<std::optional<int>, 2>& ratings,
                        const std::function<void(size_t)>& done) const {
  Json reviews = Json::array();
  for (size_t i = 0; i < games_.size(); ++i) {
    reviews.push_back(reviewer.review(games_[i], ratings));
    reviews.back()["game"] = numbers_[i];
    if (done) done(i + 1);
  }
  Json json = {{"summary", summarize(reviews, player_)}, {"skipped", skipped_}};
  json["games"] = std::move(reviews);
  return json;
}

}  // namespace hunch

#include "eval/games/real_games.h"

#include <map>

#include "data/records/bands.h"
#include "data/store/game_codec.h"
#include "util/hash.h"
#include "util/os/system.h"

namespace hunch {
namespace {

constexpr int kRatingReach = 100;

std::optional<std::string_view> why_not_comparable(const GameRecord& game,
                                                   const RealGamesChoice& choice) {
  const GameInfo& info = game.info;
  if (info.kind != RecordKind::Game || !game.start.repeats(Position::start())) return "position";
  if (!info.elo[White] || !info.elo[Black]) return "unrated";
  if (info.result == Result::Unknown || info.plies < 2 || info.termination > Termination::Time)
    return "unfinished";
  if (info.has_bot) return "bot";
  if (choice.time_control && info.time_control != choice.time_control) return "time_control";
  return std::nullopt;
}

std::vector<size_t> groups_for(const GameInfo& info, const RealGamesChoice& choice) {
  const int mean = (*info.elo[White] + *info.elo[Black]) / 2;
  if (choice.ratings.empty()) return {rating_band(mean)};
  std::vector<size_t> groups;
  for (size_t i = 0; i < choice.ratings.size(); ++i) {
    if (mean >= choice.ratings[i] - kRatingReach && mean < choice.ratings[i] + kRatingReach)
      groups.push_back(i);
  }
  return groups;
}

}  // namespace

std::vector<GameGroup> draw_real_games(const RealGamesChoice& choice) {
  std::vector<GameGroup> groups;
  groups.reserve(choice.ratings.size());
  for (const int rating : choice.ratings) groups.push_back({std::to_string(rating)});
  if (choice.ratings.empty()) {
    for (const std::string_view band : kBandNames) groups.push_back({std::string(band)});
  }
  // Each group keeps the games with the lowest hashes.
  std::vector<std::map<uint64_t, GameRecord>> kept(groups.size());
  Counts skipped;
  const auto consider = [&](const GameRecord& game) {
    const auto reason = why_not_comparable(game, choice);
    const std::vector<size_t> places =
        reason ? std::vector<size_t>() : groups_for(game.info, choice);
    if (places.empty()) ++skipped[std::string(reason.value_or("rating"))];
    for (const size_t place : places) {
      std::string bytes;
      encode_game(game, bytes);
      auto& games = kept[place];
      const uint64_t key = hash_bytes(to_hex(game_identity(bytes)), choice.seed);
      if (std::ssize(games) == choice.games && key > games.rbegin()->first) continue;
      games.emplace(key, game);
      if (std::ssize(games) > choice.games) games.erase(std::prev(games.end()));
    }
  };
  const ImportReport report =
      scan_games(Inputs::resolve(choice.inputs), Filter(choice.filter),
                 static_cast<Part>(index_of_name("part", choice.part, kPartNames)),
                 thread_count(choice.threads), [&](std::vector<GameRecord>& batch) -> Commit {
                   return [&, games = std::move(batch)] { std::ranges::for_each(games, consider); };
                 });
  add_counts(skipped, report.skipped);
  for (size_t i = 0; i < groups.size(); ++i) {
    for (auto& [key, game] : kept[i]) groups[i].games.push_back(std::move(game));
  }
  if (std::ranges::all_of(groups, [](const GameGroup& group) { return group.games.empty(); }))
    fail("there is no finished game between rated people to compare with (skipped: {})",
         format_counts(skipped));
  return groups;
}

}  // namespace hunch

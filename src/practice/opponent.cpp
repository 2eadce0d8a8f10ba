#include "practice/opponent.h"

#include <algorithm>
#include <map>

#include "chess/notation.h"
#include "predict/fields.h"
#include "review/summary.h"

namespace hunch {

Json describe_opponent(const Collection& collection) {
  constexpr size_t kBookPlies = 30;
  constexpr size_t kRecentRatings = 15;
  if (!collection.player()) fail("no one player is in most of these games; name the player");
  const std::string& name = *collection.player();

  std::map<std::string, std::map<std::string, int>> counts;
  std::vector<int> ratings;
  int games = 0;
  for (const size_t index : collection.newest_first()) {
    const PgnGame& game = collection.games()[index];
    const Color own = same_name(player_name(game, White), name) ? White : Black;
    if (!same_name(player_name(game, own), name)) continue;
    ++games;
    if (const auto rating = rating_in(game, own); rating && ratings.size() < kRecentRatings)
      ratings.push_back(rating->lichess);
    Position position = game.start;
    for (size_t ply = 0; ply < std::min(kBookPlies, game.moves.size()); ++ply) {
      if (position.turn() == own) ++counts[position.key()][to_uci(game.moves[ply].move)];
      position.play(game.moves[ply].move);
    }
  }

  Json book = Json::array();
  for (const auto& [key, played] : counts) {
    Json moves = Json::array();
    for (const auto& [uci, times] : played) moves.push_back({{"uci", uci}, {"weight", times}});
    book.push_back({{"position", key}, {"moves", std::move(moves)}});
  }
  std::ranges::sort(ratings);
  return {{"name", name},
          {"elo", ratings.empty() ? Json() : Json(ratings[ratings.size() / 2])},
          {"games", games},
          {"book", std::move(book)}};
}

}  // namespace hunch

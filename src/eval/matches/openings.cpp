#include "eval/matches/openings.h"

#include <fmt/ranges.h>

#include <set>

#include "data/labelling/endings.h"
#include "data/selection/inputs.h"
#include "play/policy.h"
#include "play/sampling.h"

namespace hunch {

Openings read_openings(const fs::path& path, int count, uint64_t seed) {
  // Each position gets a random number and the lowest are kept, so a large book is never in memory
  // as a whole.
  std::map<uint64_t, Game> drawn;
  Random random(seed);
  scan_games(Inputs::resolve({&path, 1}), Filter(), Part::All, 1,
             [&](std::vector<GameRecord>& records) -> Commit {
               for (const GameRecord& record : records) {
                 Game game(record.start);
                 for (const Move move : record.moves) game.play(move);
                 if (!game.outcome(true)) drawn.emplace(random.next(), std::move(game));
                 if (std::ssize(drawn) > count) drawn.erase(std::prev(drawn.end()));
               }
               return [] {};
             });
  if (drawn.empty()) fail("{} has no position that can be played on", path.string());
  std::vector<Game> games;
  games.reserve(drawn.size());
  for (auto& [lot, game] : drawn) games.push_back(std::move(game));
  return {std::move(games), "drawn from " + path.filename().string()};
}

Openings human_openings(int count, uint64_t seed) {
  constexpr int kPlies = 8;
  constexpr int kElo = 2000;
  const auto human = open_predictor({});
  Random random(seed);
  std::set<std::string> seen;
  std::vector<Game> games;
  for (int64_t attempt = 0; std::ssize(games) < count && attempt < int64_t{20} * count; ++attempt) {
    Game game;
    while (game.plies() < kPlies && !game.outcome(true)) {
      const Prediction prediction = human->predict(game, {kElo, kElo});
      game.play(sample_move(prediction, {}, random).move);
    }
    if (!game.outcome(true) && seen.insert(game.position().without_counters().fen()).second)
      games.push_back(game);
  }
  return {std::move(games),
          fmt::format("of {} plies, played by {} at {}", kPlies, human->name(), kElo)};
}

Openings ending_openings(std::span<const std::string> endings, int count, uint64_t seed) {
  const std::vector<Material> materials(endings.begin(), endings.end());
  Random random(~seed);
  std::vector<Game> games;
  games.reserve(count);
  for (int i = 0; i < count; ++i) {
    games.emplace_back(materials[i % materials.size()].random_position(random).without_counters());
  }
  return {std::move(games),
          fmt::format("drawn at random from the endings {}", fmt::join(endings, ", ")), false};
}

}  // namespace hunch

#include "train/examples/sampler.h"

#include <set>

#include "support/support.h"
#include "train/examples/training_data.h"

namespace hunch {
namespace {

/// Nine games in ten are at 1500, and the rest at 2300. Ann has White in every other game.
class Drawing : public testing::Test {
 protected:
  Drawing() {
    Random random(12);
    std::string text;
    for (int i = 0; i < 100; ++i) {
      const std::string elo = i % 10 == 0 ? "2300" : "1500";
      text +=
          write_pgn(random_game(random, 32),
                    {{"WhiteElo", elo}, {"BlackElo", elo}, {"White", i % 2 == 0 ? "Ann" : "Bo"}},
                    Result::Draw);
    }
    config.paths = {folder.write("games.pgn", text).string()};
    config.validation = 0;
  }

  double share(const std::function<bool(const GameRecord&, int)>& counts) const {
    constexpr int kDraws = 20'000;
    const TrainingData data(config, folder / "data", 1);
    const Sampler sampler(data.train()[0].selection, config, 0, true);
    GameRecord game;
    double found = 0;
    for (int i = 0; i < kDraws; ++i) {
      const int ply = sampler.draw(i, game).ply;
      found += counts(game, ply) ? 1 : 0;
    }
    return found / kDraws;
  }

  static bool is_strong(const GameRecord& game, int) { return game.info.elo[White] == 2300; }

  TempFolder folder;
  DataConfig config;
};

TEST_F(Drawing, KeepsToFixedPliesOfEachGame) {
  config.fixed_plies = 10;
  std::set<std::string> positions;
  share([&](const GameRecord& game, int ply) {
    return positions.insert(write_pgn(game) + std::to_string(ply)).second;
  });
  EXPECT_EQ(positions.size(), 100U * 10);
}

TEST_F(Drawing, BalancesRatingBands) {
  EXPECT_NEAR(share(is_strong), 0.1, 0.01);
  config.balance_ratings = 1;
  EXPECT_NEAR(share(is_strong), 0.5, 0.02);
}

TEST_F(Drawing, OversamplesARange) {
  config.oversample = 3;
  EXPECT_NEAR(share(is_strong), 0.25, 0.02);
}

TEST_F(Drawing, ThinsTheOpening) {
  config.opening_keep = 0;
  EXPECT_EQ(share([](const GameRecord&, int ply) { return ply == 0; }), 0);
  EXPECT_NEAR(share([](const GameRecord&, int ply) { return ply < 16; }), 7.5 / 23.5, 0.02);
}

TEST_F(Drawing, TakesOnlyOnePlayersMoves) {
  config.filter.player = "ann";
  EXPECT_EQ(share([](const GameRecord& game, int ply) {
              return game.info.players[game.mover(ply)] == "Ann";
            }),
            1);
}

}  // namespace
}  // namespace hunch

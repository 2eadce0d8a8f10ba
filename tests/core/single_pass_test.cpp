#include <map>

#include "support/support.h"
#include "train/examples/training_data.h"

namespace hunch {
namespace {

class SinglePass : public testing::Test {
 protected:
  SinglePass() { config.validation = 0; }

  /// Adds a file of random games of 40 plies. One seed always gives the same moves.
  void add_file(uint64_t seed, int games, const std::string& white = "Ann") {
    Random random(seed);
    std::string text;
    for (int i = 0; i < games; ++i)
      text += write_pgn(random_game(random, 40), {{"White", white}}, Result::Draw);
    config.paths.push_back(
        folder.write(std::to_string(config.paths.size()) + ".pgn", text).string());
  }

  Mixer mixer_for(const Sampler::Wanted& wanted = [](const GameRecord&, const Label*) {
    return true;
  }) {
    data.emplace(config, folder / "data", 1);
    Mixer mixer(data->train(), config, 0, true, wanted);
    mixer.keep_distinct_positions(false);
    return mixer;
  }

  /// How many examples are drawn before one repeats a ply of a game.
  static uint64_t first_repeat(const Mixer& mixer) {
    std::map<std::string, uint64_t> plies_seen;
    GameRecord game;
    for (uint64_t number = 0;; ++number) {
      const uint64_t bit = uint64_t{1} << mixer.draw(number, game).ply;
      uint64_t& seen = plies_seen[std::string(reinterpret_cast<const char*>(game.moves.data()),
                                              game.moves.size() * sizeof(Move))];
      if ((seen & bit) != 0) return number;
      seen |= bit;
    }
  }

  TempFolder folder;
  DataConfig config;
  std::optional<TrainingData> data;
};

TEST_F(SinglePass, SkipsWhatTheModelCannotLearnFrom) {
  add_file(1, 10, "Bo");
  add_file(2, 20);
  add_file(3, 10, "Bo");
  const Mixer mixer = mixer_for(
      [](const GameRecord& game, const Label*) { return game.info.players[White] == "Ann"; });
  EXPECT_EQ(mixer.first_pass_length(), 20U * 40);
  EXPECT_EQ(first_repeat(mixer), mixer.first_pass_length());
}

TEST_F(SinglePass, TakesAGameThatIsGivenTwiceOnce) {
  add_file(1, 10);
  add_file(1, 15, "Bo");
  const Mixer pooled = mixer_for();
  EXPECT_EQ(pooled.first_pass_length(), 15U * 40);
  EXPECT_EQ(first_repeat(pooled), pooled.first_pass_length());

  config.weights = {2, 1};
  const Mixer weighted = mixer_for();
  EXPECT_EQ(weighted.positions(), 15U * 40);
  EXPECT_EQ(first_repeat(weighted), weighted.first_pass_length());

  std::swap(config.paths[0], config.paths[1]);
  EXPECT_ERROR(mixer_for(), "leaves nothing of path 2");
}

TEST_F(SinglePass, EndsWhereAWeightedSourceStartsAgain) {
  add_file(1, 1);
  add_file(2, 800);
  // At 1 to 739, the first source's 13.51 turns in a round of 10,000 become 14. So its 40 positions
  // run out before the 29,600 examples that the weights promise.
  for (const double weight : {1, 3, 739}) {
    config.weights = {1, weight};
    const Mixer mixer = mixer_for();
    EXPECT_EQ(first_repeat(mixer), mixer.first_pass_length()) << weight;
  }
}

TEST_F(SinglePass, KeepsTheOrderOfDataWithoutCopies) {
  add_file(1, 10);
  const Mixer once = mixer_for();
  const Mixer endless(data->train(), config, 0, true, {});
  GameRecord game;
  GameRecord expected;
  for (uint64_t number = 0; number < 400; ++number) {
    ASSERT_EQ(once.draw(number, game).ply, endless.draw(number, expected).ply);
    ASSERT_EQ(game.moves, expected.moves);
  }
}

}  // namespace
}  // namespace hunch

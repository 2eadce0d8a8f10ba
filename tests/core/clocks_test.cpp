#include "data/records/game_record.h"
#include "model/think_time.h"
#include "predict/think_time.h"
#include "support/support.h"

namespace hunch {
namespace {

/// A game in which the clocks, White's and Black's in turn, show these seconds.
GameRecord timed_game(TimeControl control, const std::vector<double>& clocks) {
  GameRecord game;
  game.info.time_control = control;
  game.info.has_clocks = true;
  game.clocks.assign(clocks.begin(), clocks.end());
  return game;
}

TEST(ThinkTimes, CountTheIncrementAndLeaveOutFirstMoves) {
  const GameRecord game = timed_game({180, 2}, {180, 180, 175, 182});
  EXPECT_FALSE(game.think_seconds(0));
  EXPECT_FALSE(game.think_seconds(1));
  EXPECT_EQ(game.think_seconds(2), 7);
  EXPECT_EQ(game.think_seconds(3), 0);
}

TEST(ThinkTimes, BerserkHalvesOneClockAndEndsItsIncrement) {
  const GameRecord game = timed_game({180, 2}, {180, 90, 175, 87});
  EXPECT_EQ(game.think_seconds(2), 7);
  EXPECT_EQ(game.think_seconds(3), 3);
  EXPECT_EQ(game.context(1).time_control, (TimeControl{90, 0}));
  EXPECT_EQ(game.context(1).clock, 90);
  EXPECT_EQ(game.context(0).opponent_clock, 90);
}

TEST(ThinkTimes, BerserkAtOnePlusTwoKeepsTheClock) {
  std::vector<double> clocks;
  for (int move = 0; move < 15; ++move) clocks.insert(clocks.end(), {60.0 - move, 60.0 + move});
  const GameRecord game = timed_game({60, 2}, clocks);
  EXPECT_EQ(game.think_seconds(10), 1);
  EXPECT_EQ(game.think_seconds(11), 1);
}

TEST(ThinkTimes, GivenTimeIsNoThinkTime) {
  const GameRecord game = timed_game({60, 0}, {60, 60, 72, 58, 70, 55});
  EXPECT_FALSE(game.think_seconds(2));
  EXPECT_EQ(game.think_seconds(4), 2);
}

TEST(ThinkTimes, HaveAScaleWithAnyKnowledgeOfTheClock) {
  EXPECT_EQ(think_scale({.time_control = TimeControl{180, 2}, .clock = 0}), 1);
  EXPECT_EQ(think_scale({.time_control = TimeControl{180, 2}}), 260);
  EXPECT_EQ(think_scale({}), 600);
}

TEST(ThinkTimes, FollowTheBetaDistribution) {
  // Alpha 1 and beta 9, whose quantiles are 1 - (1 - q)^(1/9).
  const ThinkTime time(std::log(1.0 / 9), 0, 100);
  EXPECT_NEAR(time.mean(), 10, 1e-9);
  for (const double q : {0.0, 0.1, 0.5, 0.99})
    EXPECT_NEAR(time.quantile(q), 100 * (1 - std::pow(1 - q, 1.0 / 9)), 1e-3);
  for (const double mean : {-50.0, 0.0, 50.0}) {
    for (const double shape : {-50.0, 0.0, 50.0}) {
      const double median = ThinkTime(mean, shape, 100).median();
      EXPECT_TRUE(median >= 0 && median <= 100) << mean << " " << shape;
    }
  }
}

}  // namespace
}  // namespace hunch

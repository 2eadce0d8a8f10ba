#include "play/player.h"

#include "play/giving_up.h"
#include "play/policy.h"
#include "support/support.h"

namespace hunch {
namespace {

Prediction prediction_of(std::vector<MovePrediction> moves) { return {std::move(moves), {}, {}}; }

/// One move that people take about the whole clock over.
Prediction slow_move(double clock) {
  return prediction_of({{Move(0, 1), 1, 1, ThinkTime(4, 2, clock)}});
}

TEST(Player, NeverLosesOnTimeByWaiting) {
  Player player(1);
  const Game game = game_of("e4 e5");
  double clock = 60;
  for (int move = 0; move < 300; ++move) {
    clock -= player.choose(game, {.clock = clock}, slow_move(clock), {}).seconds;
    if (move == 0) {
      EXPECT_LT(clock, 45);
    }
  }
  EXPECT_GT(clock, 1.9);
  EXPECT_EQ(player.choose(game, {.clock = 0}, slow_move(1), {}).seconds, 0);
}

TEST(Player, RunsOutOfTimeOnlyIfAllowedAndShortOfIt) {
  const Game game = game_of("e4 e5");
  const auto flags = [&](int elo, double clock, bool allowed) {
    Player player(6);
    int count = 0;
    for (int i = 0; i < 1000; ++i) {
      const Decision decision = player.choose(game, {elo, elo, TimeControl{60, 0}, clock, 20},
                                              slow_move(clock), {.loses_on_time = allowed});
      EXPECT_EQ(decision.runs_out_of_time, decision.seconds >= clock);
      count += decision.runs_out_of_time ? 1 : 0;
    }
    return count;
  };
  // With a second left, people rated 1500 lose on time at a quarter of their turns.
  EXPECT_NEAR(flags(1500, 1, true), 240, 45);
  EXPECT_LT(flags(2500, 1, true), 90);
  EXPECT_EQ(flags(1500, 1, false), 0);
  EXPECT_EQ(flags(600, 30, true), 0);
}

TEST(Player, IsQuickWhenForcedAndOnTheFirstMove) {
  Player player(2);
  EXPECT_LE(player.choose(game_of("e4 f5 Qh5"), {.clock = 5000}, slow_move(5000), {}).seconds, 1);
  EXPECT_LE(player.choose(game_of("e4"), {.clock = 5000}, slow_move(5000), {}).seconds, 3);
}

TEST(Player, TakesTheTimeOfTheMoveThatItChose) {
  const Prediction moves = prediction_of(
      {{Move(0, 1), 0.5, 0.5, ThinkTime(1, 1)}, {Move(0, 2), 0.5, 0.5, ThinkTime(2, 2)}});
  Player player(3);
  for (int i = 0; i < 20; ++i) {
    const Decision decision = player.choose(game_of("e4 e5"), {}, moves, {});
    EXPECT_EQ(decision.seconds, decision.move.to());
  }
}

TEST(Player, DoesNotPremoveWithTimeToSpare) {
  const Prediction moves = prediction_of({{Move(0, 1), 1, 1, ThinkTime(0.1, 0.1)}});
  Player player(5);
  EXPECT_GE(player.choose(game_of("e4 e5"), {.clock = 5000}, moves, {}).seconds, 1);
  EXPECT_EQ(player.choose(game_of("e4 e5"), {.clock = 30}, moves, {}).seconds, 0.1);
}

TEST(Player, KeepsOnePaceForAGameInWhichItMayLoseOnTime) {
  const Prediction moves = prediction_of({{Move(0, 1), 1, 1, ThinkTime(4, 4)}});
  const auto seconds = [&](const std::string& line, bool loses_on_time) {
    const Sampling sampling = {.loses_on_time = loses_on_time};
    return Player(1).choose(game_of(line), {.clock = 200}, moves, sampling).seconds;
  };
  std::vector<double> paces;
  for (const char file : std::string_view("abcdefgh")) {
    const std::string line = fmt::format("{0}3 {0}6 {0}4 {0}5 Nf3 Nf6 Ng1 Ng8", file);
    EXPECT_EQ(seconds(line, false), 4);
    EXPECT_EQ(seconds(line, true), seconds(line + " Nh3 Nh6", true));
    paces.push_back(seconds(line, true) / 4);
  }
  const auto [least, most] = std::ranges::minmax(paces);
  EXPECT_GT(least, 0.6);
  EXPECT_LT(most, 2.02);
  EXPECT_GT(most, 1.5 * least);
}

TEST(Player, IsLessSlowOnALowClockWithAnIncrementOrAsAMaster) {
  int slow_games = 0;
  for (const char file : std::string_view("abcdefgh")) {
    const Game game = game_of(fmt::format("{0}3 {0}6 {0}4 {0}5 Nf3 Nf6 Ng1 Ng8", file));
    const auto pace = [&](int elo, double increment, double clock) {
      return pace_of(game, {elo, elo, TimeControl{180, increment}, clock});
    };
    const double usual = pace(1500, 0, 180);
    slow_games += usual > 1 ? 1 : 0;
    const double mended = usual > 1 ? std::sqrt(usual) : usual;
    EXPECT_EQ(pace(1500, 0, 5), usual);
    EXPECT_DOUBLE_EQ(pace(1500, 2, 50), mended);
    EXPECT_DOUBLE_EQ(pace(2300, 0, 20), mended);
  }
  EXPECT_GT(slow_games, 0);
  EXPECT_EQ(pace_of(Game(), {.time_control = TimeControl{0, 1}, .clock = 3}), 0.5);
}

TEST(Player, RunsOutOfTimeAsPeopleDoWithAnIncrement) {
  const auto chance = [](double increment) {
    return chance_to_run_out_of_time({1500, 1500, TimeControl{180, increment}, 5});
  };
  // With five seconds left, people do so at about 3% of turns with 1 s a move, and 6% with 2 s.
  EXPECT_NEAR(chance(1), 0.03, 0.01);
  EXPECT_NEAR(chance(2), 0.06, 0.01);
}

TEST(Player, ResignsLostGamesOnly) {
  const auto predictor = open_predictor({});
  const auto resignations = [&](const char* fen, const Context& context) {
    const Game game = game_of("", fen);
    const Prediction prediction = predictor->predict(game, context);
    Player player(4);
    int count = 0;
    for (int i = 0; i < 200; ++i) count += player.resigns(game, context, prediction) ? 1 : 0;
    return count;
  };
  const char* lost = "r2q2k1/pp3ppp/8/8/8/7P/PP3PP1/6K1 w - - 0 30";
  EXPECT_GT(resignations(lost, {2000, 2000}), 40);
  EXPECT_LT(resignations(lost, {1200, 1200}), resignations(lost, {2000, 2000}));
  const char* piece_down = "r4rk1/ppp2ppp/2n2n2/3p4/8/3P1N2/PPP2PPP/R4RK1 w - - 0 16";
  EXPECT_GT(resignations(piece_down, {2200, 2200}), 2);
  EXPECT_EQ(resignations("r5k1/5ppp/8/8/8/8/1R3PPP/6K1 w - - 0 30",
                         {2000, 2000, TimeControl{60, 0}, 1, 50}),
            0)
      << "only its clock is worse";
  EXPECT_EQ(resignations(lost, {2000, 2000, TimeControl{60, 0}, 30, 3}), 0);
  EXPECT_EQ(resignations(kStartFen.data(), {1200, 2800}), 0);
  EXPECT_EQ(resignations("6k1/5ppp/8/7q/7r/8/5PP1/R5K1 w - - 0 30", {2000, 2000}), 0)
      << "it can mate";
}

TEST(Player, AnswersDrawOffers) {
  const Game early = game_of("e4 e5");
  const Game late = game_of("", "6k1/r4ppp/8/8/8/8/1R3PPP/6K1 w - - 0 40");
  const Wdl even = {0.45, 0.1, 0.45};
  EXPECT_FALSE(accepts_draw(early, {}, even));
  EXPECT_TRUE(accepts_draw(early, {}, {0.1, 0.1, 0.8}));
  EXPECT_TRUE(accepts_draw(late, {}, even));
  EXPECT_FALSE(accepts_draw(late, {.clock = 100, .opponent_clock = 3}, even));
  EXPECT_FALSE(accepts_draw(late, {}, {0.7, 0.1, 0.2}));
}

TEST(Player, OffersDrawsSparingly) {
  const Prediction dead = {{}, Wdl{0.15, 0.8, 0.05}, {}};
  Game game = game_of("", "6k1/r4ppp/8/8/8/8/1R3PPP/6K1 w - - 20 40");
  std::vector<int> tracked = {0};
  std::vector<int> untracked;
  while (game.plies() < 130) {
    if (offers_draw(game, dead, tracked.back())) tracked.push_back(game.plies());
    if (offers_draw(game, dead, std::nullopt)) untracked.push_back(game.plies());
    game.play_text(game.plies() % 4 == 0 ? "Rc2 Rd7" : "Rb2 Ra7");
  }
  EXPECT_EQ(tracked, (std::vector{0, 60, 120}));
  EXPECT_EQ(untracked, (std::vector{60, 120}));
}

}  // namespace
}  // namespace hunch

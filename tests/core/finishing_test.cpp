#include "play/finishing.h"

#include <set>

#include "chess/movegen.h"
#include "chess/notation.h"
#include "eval/matches/elo.h"
#include "play/policy.h"
#include "play/sampling.h"
#include "samples/networks.h"
#include "support/support.h"

namespace hunch {
namespace {

/// In SAN, sorted, with every move given `value`.
std::string squandering(const Game& game, std::optional<double> value = {}) {
  std::vector<MovePrediction> moves;
  for (const Move move : MoveList(game.position())) moves.push_back({.move = move, .value = value});
  const auto flags = moves_that_squander(game, moves);
  std::set<std::string> names;
  for (size_t i = 0; i < moves.size(); ++i) {
    if (flags[i]) names.insert(to_san(game.position(), moves[i].move));
  }
  std::string text;
  for (const std::string& name : names) text += name + " ";
  return text;
}

TEST(Finishing, KnowsEachWayToThrowAWinAway) {
  EXPECT_EQ(squandering(game_of("", "k7/8/8/8/8/8/2Q5/7K w - -")), "Qc7 ");
  EXPECT_EQ(squandering(game_of("", "8/P7/8/8/8/7k/8/K7 w - -")), "a8=B a8=N ");
  EXPECT_EQ(squandering(game_of("Ra2 Kd5 Ra1 Ke5", "8/8/8/4k3/8/8/8/R6K w - -")), "Ra2 ");
  EXPECT_EQ(squandering(game_of("", "8/8/8/4k3/8/8/7P/7K w - - 99 80")), "Kg1 Kg2 ");
  // After Ra1, Ke5 would bring the first position about for the third time.
  const Game circling = game_of("Ra2 Kd5 Ra1 Ke5 Ra3 Kf5", "8/8/8/4k3/8/8/8/R6K w - -");
  EXPECT_EQ(squandering(circling), "Ra1 ");
}

TEST(Finishing, RepeatsWhenNotAhead) {
  const Game level = game_of("Nf3 Nf6 Ng1 Ng8");
  EXPECT_EQ(squandering(level), "");
  EXPECT_EQ(squandering(level, 0.3), "");
  EXPECT_EQ(squandering(level, 0.9), "Nf3 ");
}

TEST(Finishing, AnEngineTrainedModelCanRankAStalemateLast) {
  const Game game = game_of("", "k7/8/8/8/8/8/2Q5/7K w - -");
  Model file = noisy_model({.action_values = "direct", .engine_trained = true});
  file.stored_policy = MovePolicy{.draw_rule = DrawRule::RankLast, .first_move = true};
  const auto model = make_predictor(file, "test");
  const Prediction prediction = model->predict(game, {});
  const auto& moves = prediction.moves;
  EXPECT_EQ(to_uci(moves.back().move), "c2c7");
  EXPECT_EQ(play_probabilities(prediction, {})[0], 1);
  EXPECT_NEAR(play_probabilities(prediction, {.temperature = 1})[1], moves[1].p, 1e-9);
  EXPECT_EQ(model->predict(game, {.elo = 900, .clock = 3}).moves[0].p, moves[0].p);
}

TEST(Finishing, OnlyABeginnerStalemates) {
  const Game game = game_of("", "k7/8/8/8/8/8/2Q5/7K w - -");
  Model file = noisy_model({});
  file.stored_policy = MovePolicy{.draw_rule = DrawRule::ByRating};
  const auto model = make_predictor(file, "test");
  const auto stalemate = [&](int elo) {
    const auto moves = model->predict(game, {elo}).moves;
    return *std::ranges::find(moves, Move(10, 50), &MovePrediction::move);
  };
  EXPECT_NEAR(stalemate(600).p_play, stalemate(600).p, 1e-9);
  EXPECT_LT(stalemate(1500).p_play, 1e-20);
}

TEST(Elo, FitsOneRatingToSeveralLevels) {
  const EloFit even = fit_elo({{{1500, 400, 200}}});
  EXPECT_NEAR(even.elo, 1500, 1e-6);
  // The normal approximation: (1.96 x 2 / sqrt(400) + 2 / 400) x 400 / ln 10, with half a point.
  EXPECT_NEAR(*even.high - even.elo, 34.85, 0.1);
  EXPECT_NEAR(even.elo - *even.low, 34.85, 0.1);
  EXPECT_NEAR(fit_elo({{{1400, 110, 100}, {1800, 50, 25}, {2200, 220, 20}}}).elo, 1800, 1e-6);
}

TEST(Elo, APerfectScoreGivesABound) {
  const EloFit won = fit_elo({{{1000, 100, 100}}});
  EXPECT_FALSE(won.high);
  EXPECT_LT(won.low, won.elo);
  EXPECT_NEAR(std::pow(expected_score(won.elo - 1000), 100), 0.05, 1e-6);
  const EloFit lost = fit_elo({{{1000, 100, 0}}});
  EXPECT_FALSE(lost.low);
  EXPECT_NEAR(1000 - lost.elo, won.elo - 1000, 1e-6);
}

}  // namespace
}  // namespace hunch

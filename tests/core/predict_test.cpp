#include "allocations.h"
#include "chess/movegen.h"
#include "chess/notation.h"
#include "play/policy.h"
#include "play/sampling.h"
#include "samples/networks.h"
#include "support/support.h"
#include "util/threads/thread_pool.h"

namespace hunch {
namespace {

std::vector<float> probabilities(const Prediction& prediction) {
  std::vector<float> values;
  values.reserve(prediction.moves.size());
  for (const MovePrediction& move : prediction.moves) values.push_back(move.p);
  values.push_back(prediction.wdl->win);
  return values;
}

class Predictions : public testing::Test {
 protected:
  Predictions() {
    Random random(7);
    for (int i = 0; i < 30; ++i) games.push_back(random_game(random, 4 * i));
    games[5] = game_of("f3 e6 g4 Qh4");
    for (const Game& game : games) queries.push_back({&game, {.elo = 1500}});
  }

  std::unique_ptr<Predictor> predictor = make_predictor(noisy_model({.time_head = true}), "test");
  std::vector<Game> games;
  std::vector<Query> queries;
};

TEST_F(Predictions, CoverTheLegalMovesLikeliestFirst) {
  for (const Game& game : games) {
    const Prediction prediction = predictor->predict(game, {});
    ASSERT_EQ(std::ssize(prediction.moves), MoveList(game.position()).size());
    EXPECT_TRUE(std::ranges::is_sorted(prediction.moves, std::greater(), &MovePrediction::p));
    double sum = 0;
    for (const MovePrediction& move : prediction.moves)
      sum += game.position().is_legal(move.move) ? move.p : 0;
    EXPECT_NEAR(sum, prediction.moves.empty() ? 0 : 1, 1e-9);
    EXPECT_NEAR(prediction.wdl->win + prediction.wdl->draw + prediction.wdl->loss, 1, 1e-9);
  }
  EXPECT_EQ(predictor->predict(games[5], {}).wdl->loss, 1);
}

TEST_F(Predictions, AreTheSameAloneInABatchAndOnManyThreads) {
  std::vector<Prediction> together(games.size());
  predictor->predict(queries, together);
  ThreadPool(4).for_each(10 * games.size(), [&](size_t number) {
    const size_t i = number % games.size();
    EXPECT_EQ(probabilities(predictor->predict(games[i], queries[i].context)),
              probabilities(together[i]));
  });
}

TEST_F(Predictions, AllocateNothingOnceWarm) {
  std::vector<Prediction> predictions(games.size());
  const size_t cold = allocations();
  predictor->predict(queries, predictions);
  const size_t warm = allocations();
  predictor->predict(queries, predictions);
  EXPECT_GT(warm, cold);
  EXPECT_EQ(allocations(), warm);
}

TEST(HumanModel, PlaysLikeAPerson) {
  const auto predictor = open_predictor({});
  const auto best = [&](const Game& game) {
    return to_san(game.position(), predictor->predict(game, {.elo = 1500}).moves[0].move);
  };
  EXPECT_EQ(best(game_of("")), "e4");
  EXPECT_EQ(best(game_of("e4 d5 exd5")), "Qxd5");
  EXPECT_EQ(best(game_of("e4 e5 Bc4 Nc6 Qh5 Nf6")), "Qxf7#");
  EXPECT_EQ(best(game_of("", "r5k1/5ppp/8/8/8/8/5PPP/6K1 b - -")), "Ra1#");
  EXPECT_GT(predictor->predict(game_of("e4 e5 Nf3 Qh4 Nxh4"), {.elo = 1500}).wdl->loss, 0.7);
}

TEST(Sampling, FollowsTemperatureAndTopP) {
  const Prediction prediction = {
      {{Move(0, 1), 0.5, 0.6}, {Move(0, 2), 0.3, 0.3}, {Move(0, 3), 0.2, 0.1}}, {}, {}};
  const auto chances = [&](Sampling sampling) {
    const auto values = play_probabilities(prediction, sampling);
    return std::vector<float>(values.begin(), values.end());
  };
  EXPECT_TRUE(all_near(chances({1, 1}), {{0.6, 0.3, 0.1}}, 1e-6));
  EXPECT_TRUE(all_near(chances({0.5, 1}), {{36 / 46.0, 9 / 46.0, 1 / 46.0}}, 1e-6));
  EXPECT_TRUE(all_near(chances({1, 0.8}), {{2 / 3.0, 1 / 3.0, 0}}, 1e-6));
  for (const Sampling greedy : {Sampling{0, 1}, Sampling{1e-9, 1}, Sampling{1, 0}}) {
    EXPECT_TRUE(all_near(chances(greedy), {{1, 0, 0}}, 0));
  }

  Random random(8);
  std::vector<float> shares(3);
  for (int i = 0; i < 20'000; ++i)
    shares[sample_move(prediction, {}, random).move.to() - 1] += 1 / 20'000.0F;
  EXPECT_TRUE(all_near(shares, {{0.6, 0.3, 0.1}}, 0.01));
}

TEST(Sampling, TopPKeepsTheMovesLikeliestToBePlayed) {
  const Prediction prediction = {
      {{Move(0, 1), 0.5, 0.125}, {Move(0, 2), 0.3, 0.375}, {Move(0, 3), 0.2, 0.5}}, {}, {}};
  const auto chances = play_probabilities(prediction, {.top_p = 0.8});
  EXPECT_EQ(chances[0], 0);
  EXPECT_DOUBLE_EQ(chances[1], 3 / 7.0);
  EXPECT_DOUBLE_EQ(chances[2], 4 / 7.0);
}

TEST(Sampling, GoesBackToPOnlyIfThePolicyPlaysTheFirstMove) {
  Prediction prediction = {{{Move(0, 1), 0.75, 1}, {Move(0, 2), 0.25, 0}}, {}, {}};
  EXPECT_EQ(play_probabilities(prediction, {.temperature = 1})[1], 0);
  prediction.plays_first_move = true;
  EXPECT_EQ(play_probabilities(prediction, {})[1], 0);
  EXPECT_DOUBLE_EQ(play_probabilities(prediction, {.temperature = 1})[1], 0.25);
}

}  // namespace
}  // namespace hunch

#include "predict/tutor.h"

#include "predict/network_predictor.h"
#include "support/networks.h"
#include "support/support.h"

namespace hunch {
namespace {

TEST(Tutor, LeansOnlyThePlayOfHighRatings) {
  Model model = noisy_model({.width = 16, .depth = 1});
  model.calibration = Calibration{};
  const auto plain = make_predictor(model, "plain");
  model.calibration->lean = {1, 2, 2};
  const auto leaning = make_predictor(model, "leaning");
  const Game game = game_of("e4 e5 Nf3 Qh4");
  const Move best = open_predictor({std::string(kStrongModel)})->predict(game, {}).moves[0].move;
  const auto on_best = [&](const Prediction& prediction) {
    return *std::ranges::find(prediction.moves, best, &MovePrediction::move);
  };

  EXPECT_EQ(on_best(leaning->predict(game, {.elo = 1600})).p_play,
            on_best(plain->predict(game, {.elo = 1600})).p_play);
  const MovePrediction leant = on_best(leaning->predict(game, {.elo = 2400}));
  const MovePrediction alone = on_best(plain->predict(game, {.elo = 2400}));
  EXPECT_EQ(leant.p, alone.p);
  EXPECT_GT(leant.p_play, 0.9);
  EXPECT_LT(alone.p_play, 0.5);
  EXPECT_EQ(on_best(leaning->estimate(game, {.elo = 2400})).p, alone.p);
}

TEST(Tutor, AdvisesEachQueryOfABatchAsItWouldAlone) {
  Model model = noisy_model({.width = 16, .depth = 1});
  model.calibration = Calibration{.lean = {1, 1, 1}};
  const auto predictor = make_predictor(model, "leaning", {Precision::Fp32});
  const Game opening = game_of("e4 e5 Nf3 Qh4");
  const Game mated = game_of("f3 e5 g4 Qh4");
  const Game ending = game_of("", "8/8/8/4k3/8/8/8/R3K3 w - -");
  const std::array<Query, 4> queries = {{{&opening, {.elo = 1200}},
                                         {&mated, {.elo = 2400}},
                                         {&ending, {.elo = 1500}},
                                         {&opening, {.elo = 2400}}}};
  std::array<Prediction, 4> together;
  predictor->predict(queries, together);
  for (size_t i = 0; i < queries.size(); ++i) {
    const auto alone = predictor->predict(*queries[i].game, queries[i].context).moves;
    ASSERT_EQ(together[i].moves.size(), alone.size());
    for (size_t j = 0; j < alone.size(); ++j)
      EXPECT_NEAR(together[i].moves[j].p_play, alone[j].p_play, 1e-4);
  }
}

}  // namespace
}  // namespace hunch

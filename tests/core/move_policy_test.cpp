#include "model/move_policy.h"

#include "chess/notation.h"
#include "play/helper.h"
#include "play/policy.h"
#include "play/sampling.h"
#include "play/successors.h"
#include "samples/networks.h"
#include "support/support.h"

namespace hunch {
namespace {

HelperId shipped_helper() { return load_helper(std::string(kStrongModel)).id; }

TEST(MovePolicy, AModelThatAsksForNothingPlaysItsOwnDistribution) {
  const auto model = make_predictor(noisy_model({.width = 16, .depth = 1}), "test");
  // Qc7 stalemates a lone king.
  const auto moves = model->predict(game_of("", "k7/8/8/8/8/8/2Q5/7K w - -"), {.elo = 2400}).moves;
  ASSERT_FALSE(moves.empty());
  for (const MovePrediction& move : moves) EXPECT_EQ(move.p_play, move.p);
}

TEST(MovePolicy, AnEngineTrainedModelThatAsksForNothingPlaysItsOwnFirstMove) {
  const Model model =
      noisy_model({.width = 16, .depth = 1, .action_values = "direct", .engine_trained = true});
  const Game game = game_of("", "k7/8/8/8/8/8/2Q5/7K w - -");
  const auto own = make_network_predictor(model, "test", {})->predict(game, {}).moves;
  const auto played = make_predictor(model, "test")->predict(game, {}).moves;
  ASSERT_EQ(played.size(), own.size());
  for (size_t i = 0; i < own.size(); ++i) {
    EXPECT_EQ(played[i].p, own[i].p);
    EXPECT_EQ(played[i].p_play, i == 0 ? 1 : 0);
  }
}

TEST(MovePolicy, RefusesWhatItCannotCarryOut) {
  const auto read = [](const Json& changes, bool engine_trained = false) {
    Json json =
        MovePolicy{.lone_king = true, .helper = HelperId{"mine", "0123456789abcdef"}}.to_json();
    json.update(changes, true);
    MovePolicy::from_json(json, {}).check(engine_trained);
  };
  EXPECT_NO_THROW(read(Json::object()));
  EXPECT_ERROR(read(Json::object(), true), "depends on a rating");
  EXPECT_ERROR(read({{"draw_rule", "rank_last"}}), "only an engine-trained");
  EXPECT_ERROR(read({{"helper", nullptr}}), "must name a helper");
  EXPECT_ERROR(read({{"helper", {{"name", "../mine"}}}}), "no path");
  EXPECT_ERROR(read({{"lone_king", "yes"}}), "damaged");
  EXPECT_ERROR(read({{"opening_book", true}}), "update Hunch");
  EXPECT_ERROR(read({{"successors", {{"moves", 4}, {"weight", 1}}}}), "scores successors");
  EXPECT_ERROR((MovePolicy{.first_move = true, .successors = Successors{.moves = 9}}.check(true)),
               "from 2 to 8");
}

TEST(MovePolicy, AMateInOneGainsTenfoldOddsFrom1500) {
  Model model = noisy_model({.width = 16, .depth = 1});
  model.stored_policy = MovePolicy{.takes_mates = true};
  const auto predictor = make_predictor(model, "test");
  const Game game = game_of("f3 e6 g4");
  for (const auto& [elo, gain] : {std::pair{800, 1.0}, {1500, 10.0}, {2400, 10.0}}) {
    const auto moves = predictor->predict(game, {.elo = elo}).moves;
    const MovePrediction& mate =
        *std::ranges::find(moves, parse_move(game.position(), "Qh4"), &MovePrediction::move);
    EXPECT_NEAR(mate.p_play / (1 - mate.p_play), gain * mate.p / (1 - mate.p), 1e-9);
  }
}

/// Gives the side to move 0.1 after Nf3, 0.9 after a move of a pawn, and otherwise a half.
struct FondOfNf3 : Predictor {
  mutable size_t asked = 0;

  std::string name() const override { return "test"; }
  std::optional<MovePolicy> move_policy() const override { return {}; }
  void predict(std::span<const Query> queries, std::span<Prediction> predictions) const override {
    asked += queries.size();
    for (size_t i = 0; i < queries.size(); ++i) {
      const Game& game = *queries[i].game;
      const bool pawn = game.position().halfmove_clock() == 0;
      predictions[i].wdl = Wdl::of_chance(to_uci(game.last_move()) == "g1f3" ? 0.1
                                          : pawn                             ? 0.9
                                                                             : 0.5);
    }
  }
};

/// The move that is played, and the number of second passes that it took.
std::pair<std::string, size_t> by_successors(
    std::string_view moves, const std::vector<std::pair<const char*, double>>& ranking,
    bool for_play = true) {
  const Game game = game_of(moves);
  Prediction prediction;
  prediction.plays_first_move = true;
  for (const auto& [move, p] : ranking)
    prediction.moves.push_back(
        {parse_move(game.position(), move), p, prediction.moves.empty() ? 1.0 : 0.0});
  const FondOfNf3 network;
  const Query query = {&game, {}, for_play};
  choose_by_successors(network, {.first_move = true, .successors = Successors{3, 3}}, {&query, 1},
                       {&prediction, 1});
  Random random(0);
  return {to_uci(sample_move(prediction, {}, random).move), network.asked};
}

TEST(MovePolicy, SuccessorsOverruleTheFirstPassByTheirWeight) {
  using Choice = std::pair<std::string, size_t>;
  // Nf3 gains 3 x 0.4 on Nc3, which is worth odds of 3.3.
  EXPECT_EQ(by_successors("", {{"Nc3", 0.65}, {"Nf3", 0.2}}), Choice("g1f3", 2));
  EXPECT_EQ(by_successors("", {{"Nc3", 0.7}, {"Nf3", 0.2}}), Choice("b1c3", 2));
  EXPECT_EQ(by_successors("", {{"Nc3", 0.3}, {"Na3", 0.2}, {"Nh3", 0.2}, {"Nf3", 0.2}}),
            Choice("b1c3", 3));
  EXPECT_EQ(by_successors("", {{"e4", 0.85}, {"Nf3", 0.15}}), Choice("e2e4", 0));
  EXPECT_EQ(by_successors("", {{"Nc3", 0.65}, {"Nf3", 0.2}}, false), Choice("b1c3", 0));
  // The third Nf3 is a draw, whatever the network says.
  EXPECT_EQ(by_successors("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", {{"Nc3", 0.5}, {"Nf3", 0.4}}),
            Choice("b1c3", 2));
}

TEST(MovePolicy, ThePositionsValueThatSuccessorsReadSeesTheFeaturesOfMoves) {
  const auto chance = [](const Model& model) {
    return make_network_predictor(model, "test", {})->predict(game_of("e4 d5"), {}).wdl->win;
  };
  Model model = noisy_model(spec_with(
      {"position_value=true", "move_context=true", "result_head=false", "engine_trained=true"},
      {.width = 16, .depth = 1}));
  const double with_features = chance(model);
  std::ranges::fill(model.weights.at("policy.features.weight").values, 0.0F);
  EXPECT_GT(std::abs(chance(model) - with_features), 1e-4);
}

TEST(MovePolicy, TheHelperGuidesOnlyThePlayOfHighRatings) {
  Model model = noisy_model({.width = 16, .depth = 1});
  model.stored_policy = MovePolicy::calibrated({}, shipped_helper());
  const auto plain = make_predictor(model, "plain");
  model.stored_policy->calibration->helper_power = {1, 2, 2};
  const auto helped = make_predictor(model, "helped");
  const Game game = game_of("e4 e5 Nf3 Qh4");
  const Move best = open_predictor({std::string(kStrongModel)})->predict(game, {}).moves[0].move;
  const auto on_best = [&](const Prediction& prediction) {
    return *std::ranges::find(prediction.moves, best, &MovePrediction::move);
  };

  EXPECT_EQ(on_best(helped->predict(game, {.elo = 1600})).p_play,
            on_best(plain->predict(game, {.elo = 1600})).p_play);
  const MovePrediction guided = on_best(helped->predict(game, {.elo = 2400}));
  const MovePrediction alone = on_best(plain->predict(game, {.elo = 2400}));
  EXPECT_EQ(guided.p, alone.p);
  EXPECT_GT(guided.p_play, 0.9);
  EXPECT_LT(alone.p_play, 0.5);
  EXPECT_EQ(on_best(helped->estimate(game, {.elo = 2400})).p, alone.p);
}

TEST(MovePolicy, TheHelperAdvisesEachQueryOfABatchAsItWouldAlone) {
  Model model = noisy_model({.width = 16, .depth = 1});
  model.stored_policy = MovePolicy::calibrated({.helper_power = {1, 1, 1}}, shipped_helper());
  const auto predictor = make_predictor(model, "helped", {Precision::Fp32});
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

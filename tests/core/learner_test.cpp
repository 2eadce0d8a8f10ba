#include "train/learning/learner.h"

#include "model/squares/square_encoder.h"
#include "model/trunks/trunk.h"
#include "play/policy.h"
#include "support/learning.h"

namespace hunch {
namespace {

TEST(Schedule, WarmsUpHoldsAndDecays) {
  TrainConfig config;
  config.warmup = 0.1;
  config.decay = 0.4;
  for (const auto [progress, rate] :
       {std::pair{0.0, 0.0}, {0.05, 0.5}, {0.1, 1}, {0.6, 1}, {0.9, 0.25}, {1.2, 0}}) {
    EXPECT_NEAR(rate_factor(config, progress), rate, 1e-9) << progress;
  }
}

TEST(Schedule, CosineAndVaswani) {
  TrainConfig config;
  config.schedule = "cosine";
  EXPECT_NEAR(rate_factor(config, 1.0 / 3), 0.75, 1e-9);
  EXPECT_NEAR(rate_factor(config, 1), 0, 1e-9);
  config.schedule = "vaswani";
  config.warmup_steps = 4000;
  for (const auto [step, rate] : {std::pair{1000, 0.25}, {4000, 1}, {16'000, 0.5}}) {
    EXPECT_NEAR(rate_factor(config, 0.5, step), rate, 1e-9);
  }
}

TEST_F(Learning, DepthMuPSlowsOnlyTheBlocks) {
  EXPECT_EQ(depth_factor({.depth = 8, .base_depth = 2}), 0.5);
  const Objective objective = make_objective();
  const Graph& graph = objective.graph;
  const Tensors start = noisy_weights(graph, 0);
  Learner learner(objective, config.train, start, pool, {.blocks = 0.5});
  learner.train(load(0, 48), 1, 1);
  const Tensors usual = weights_after(1, 2);
  for (const auto& [name, tensor] : learner.averaged_weights()) {
    const float from = start.at(name).values[0];
    const float share = name.starts_with("blocks.") ? 0.5 : 1;
    EXPECT_NEAR(tensor.values[0] - from, share * (usual.at(name).values[0] - from), 1e-6) << name;
  }
}

TEST_F(Learning, TableDecayShrinksTheMatricesThatAreNotHidden) {
  const Tensors usual = weights_after(1, 2);
  config.train.table_decay = 5;
  const Tensors decayed = weights_after(1, 2);
  const Tensors start = noisy_weights(make_objective().graph, 0);
  for (const auto& [name, shrinks] : {std::pair{"policy.paths.weight", true},
                                      {"policy.score.weight", true},
                                      {"policy.hidden.weight", false},
                                      {"policy.hidden.bias", false},
                                      {"final_norm.weight", false}}) {
    const double lost = shrinks ? 5 * config.train.adam_lr * start.at(name).values[0] : 0;
    EXPECT_NEAR(decayed.at(name).values[0], usual.at(name).values[0] - lost, 1e-6) << name;
  }
}

TEST_F(Learning, AnExampleDependsOnlyOnItsNumber) {
  const Examples later = load(0, 64, true)[3];
  const Examples alone = load(48, 16, true)[0];
  EXPECT_EQ(later.played, alone.played);
  for (size_t i = 0; i < later.batch.columns.size(); ++i)
    EXPECT_EQ(later.batch.columns[i].floats, alone.batch.columns[i].floats);
  EXPECT_NE(later.played, load(0, 16, true)[0].played) << "the second pass has another order";
}

TEST_F(Learning, EachPassSeesEveryPositionWithItsResult) {
  std::map<int, int> results;
  for (const Examples& examples : load(48, 48)) {
    const std::vector<float>& known = column(examples, "target.result.known").floats;
    for (size_t i = 0; i < known.size(); ++i)
      ++results[known[i] == 0 ? -1 : column(examples, "target.result").ints[i] % 3];
  }
  EXPECT_EQ(results, (std::map<int, int>{{-1, 24}, {0, 12}, {2, 12}}));
}

TEST_F(Learning, OverfitsASmallBatch) {
  for (const auto& [precision, optimizer] :
       {std::pair{"fp32", "adamw"}, {"bf16", "muon"}, {"fp32", "aurora"}}) {
    config.train.precision = precision;
    config.train.optimizer = optimizer;
    config.train.adam_lr = config.train.muon_lr = 0.02;
    const Objective objective = make_objective();
    const Graph& graph = objective.graph;
    Learner learner(objective, config.train, initial_weights(graph, 0), pool);
    const auto batches = load(0, 16);
    EXPECT_GT(learner.evaluate(batches).means()["policy_loss"], 2.5);
    for (int step = 1; step <= 60; ++step) learner.train(batches, step, 1);
    auto means = learner.evaluate(batches).means();
    EXPECT_LT(means["policy_loss"], 0.4) << precision;
    EXPECT_LT(means["result_loss"], 0.3) << precision;
  }
}

TEST_F(Learning, TargetsOfTheOtherHeads) {
  config.model = spec_with({"future_plies=4", "time_head=true"}, config.model);
  config.train.losses.result_ramp_plies = 11;
  config.train.micro_batch = config.train.slice = 48;
  const Examples examples = load(0, 48)[0];
  const auto target = [&](const char* name) { return column(examples, name).floats; };
  const std::vector<float> timed = target("target.time.known");
  EXPECT_EQ(std::ranges::count(timed, 1), 40) << "first moves are untimed";
  for (size_t i = 0; i < timed.size(); ++i) {
    if (timed[i] == 0) continue;
    EXPECT_NEAR(std::exp(target("target.time")[2 * i]), 0.1, 0.006);
  }
  EXPECT_EQ(std::ranges::count(target("target.future.known"), 0), 4 * (4 + 3 + 2 + 1));
  EXPECT_FLOAT_EQ(std::ranges::min(target("target.result.emphasis")), 1.0F / 12);
  EXPECT_EQ(std::ranges::count(target("target.result.emphasis"), 1), 4);
}

TEST_F(Learning, TheTimeHeadFindsTheShare) {
  config.model.time_head = true;
  config.train.adam_lr = 0.01;
  const Objective objective = make_objective();
  const Graph& graph = objective.graph;
  Learner learner(objective, config.train, initial_weights(graph, 0), pool);
  for (int step = 1; step <= 80; ++step) learner.train(load(0, 48), step, 1 - step / 80.0);
  const auto predictor = make_predictor({config.model, learner.averaged_weights()}, "test");
  const Context context = {.time_control = TimeControl{100, 0}, .clock = 81, .opponent_clock = 81};
  EXPECT_NEAR(predictor->predict(game_of("a3 h6 b3 g6 c3 f6"), context).moves[0].think->mean(), 8.1,
              2);
}

TEST_F(Learning, AValueBlockLeavesThePolicyAlone) {
  config.model.value_block = config.model.time_head = true;
  config.train.clip = 0;
  const Tensors with = weights_after(2, 2);
  config.train.losses.result_weight = config.train.losses.time_weight = 0;
  for (const auto& [name, tensor] : weights_after(2, 2)) {
    const bool value =
        name.starts_with("value.") || name.starts_with("result.") || name.starts_with("time.");
    EXPECT_EQ(tensor == with.at(name), !value) << name;
  }
}

TEST_F(Learning, DoesNotDependOnThreads) {
  config.model.dropout = 0.1;
  EXPECT_EQ(weights_after(3, 1), weights_after(3, 3));
}

TEST_F(Learning, MicroBatchesAddUpToTheWhole) {
  const Tensors parts = weights_after(1, 2);
  config.train.micro_batch = 48;
  const char* name = "blocks.0.ffn.up.weight";
  EXPECT_TRUE(all_near(weights_after(1, 2).at(name).values, parts.at(name).values, 1e-5));
}

TEST_F(Learning, MirroringMovesTheTargetWithTheBoard) {
  config.data.paths = {
      folder.write("ending.pgn", "[FEN \"7k/8/8/8/8/8/1P6/K7 w - - 0 1\"]\n1. b4 *\n").string()};
  data.emplace(config.data, folder / "ending", 1);
  config.data.mirror = 1;
  const auto played_squares = [&](bool training) {
    const Examples examples = load(0, 1, training)[0];
    return std::pair{column(examples, "move_from").ints[examples.played[0]],
                     column(examples, "move_to").ints[examples.played[0]]};
  };
  const auto pawn_push_on = [](int file) {
    return std::pair<int, int>{square_at(file, 1), square_at(file, 3)};
  };
  EXPECT_EQ(played_squares(true), pawn_push_on(6));
  EXPECT_EQ(played_squares(false), pawn_push_on(1));
}

TEST_F(Learning, MirroringMovesTheLaterMovesToo) {
  const char* game = "[FEN \"7k/8/8/8/8/8/1P6/K7 w - - 0 1\"]\n1. b4 Kg8 2. Kb1 *\n";
  config.data.paths = {folder.write("ending.pgn", game).string()};
  data.emplace(config.data, folder / "ending", 1);
  config.data.mirror = 1;
  config.model = spec_with({"plan_moves=1"}, config.model);
  const Examples examples = load(0, 3, true)[0];
  const std::vector<float>& planned = column(examples, "target.plan").floats;
  ASSERT_EQ(std::ranges::count(planned, 1.0F), 1);
  const size_t row = std::ranges::find(planned, 1.0F) - planned.begin();
  EXPECT_EQ(column(examples, "move_to").ints[row] % 64, square_at(6, 0));
}

TEST_F(Learning, BulletCanKeepItsTimeControl) {
  const auto globals_of = [&](const std::string& control, bool training) {
    config.data.paths = {
        folder.write(control + ".pgn", "[TimeControl \"" + control + "\"]\n1. e4 *\n").string()};
    data.emplace(config.data, folder / control, 1);
    return load(0, 1, training)[0].batch.columns[Graph(encoder->inputs()).input("globals")].floats;
  };
  config.data.time_control_dropout = 1;
  EXPECT_EQ(globals_of("60", true), globals_of("600", true));
  config.data.untimed_bullet = false;
  EXPECT_EQ(globals_of("60", true), globals_of("60", false));
  EXPECT_NE(globals_of("600", true), globals_of("600", false));
}

TEST_F(Learning, RanksShareOutABatch) {
  const Objective objective = make_objective();
  const Loader loader(data->train(), *encoder, config, objective, 0, true);
  const auto moves_of = [&](int size) {
    std::vector<int32_t> moves;
    for (int rank = 0; rank < size; ++rank) {
      for (const Examples& slice : loader.load(7, 37, pool, {.rank = rank, .size = size})) {
        const std::vector<int32_t>& indices = column(slice, "move_index").ints;
        for (const int32_t row : slice.played)
          moves.push_back(indices[row] % (64 * kMovesPerSquare));
      }
    }
    return moves;
  };
  for (const int size : {2, 3, 8, 50}) EXPECT_EQ(moves_of(size), moves_of(1)) << size;
}

TEST_F(Learning, WidthMupSlowsAdamWhereALayerHasMoreInputs) {
  config.model.width = 64;
  config.train.base_width = 16;
  const Objective objective = make_objective();
  const Graph& graph = objective.graph;
  const std::vector<double> factors = mup_factors(config, graph).adam;
  std::map<std::string, double> by_name;
  for (size_t i = 0; i < factors.size(); ++i) by_name[graph.parameters()[i].name] = factors[i];
  EXPECT_EQ(by_name.at("result.logits.weight"), 0.25);
  EXPECT_EQ(by_name.at("policy.from.weight"), 0.25);
  for (const char* name : {"embed.pieces.weight", "embed.globals.weight", "policy.hidden.weight",
                           "result.logits.bias"})
    EXPECT_EQ(by_name.at(name), 1) << name;
}

TEST_F(Learning, ClipsTheGradient) {
  config.train.clip = 0.01;
  config.train.optimizer = "adamw";
  const Objective objective = make_objective();
  const Graph& graph = objective.graph;
  Learner learner(objective, config.train, noisy_weights(graph, 0), pool);
  EXPECT_GT(learner.train(load(0, 16), 1, 1).means()["gradient_norm"], 0.1);
  double squares = 0;
  for (const auto& [name, tensor] : learner.state()) {
    for (const double value : tensor.values)
      squares += name.starts_with("mean/") ? value * value : 0;
  }
  // After one step, AdamW's first moment is a tenth of the gradient.
  EXPECT_NEAR(std::sqrt(squares), 0.001, 1e-6);
}

}  // namespace
}  // namespace hunch

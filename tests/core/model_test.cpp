#include <set>

#include "chess/notation.h"
#include "model/layers.h"
#include "model/network.h"
#include "samples/networks.h"
#include "support/support.h"

namespace hunch {
namespace {

Graph small_graph() { return Graph({{"x", {Axis::Batch, 5, 8}}, {"rows", {Axis::Moves}, true}}); }

TEST(Graph, RefusesShapesThatDoNotFit) {
  Graph graph = small_graph();
  const Value x = graph.input("x");
  EXPECT_ERROR(graph.linear(x, graph.parameter({"w", {4, 7}})), "got [batch, 5, 8] [4, 7]");
  EXPECT_ERROR(graph.add(x, graph.parameter({"b", {5, 1}})), "repeat along one run");
  EXPECT_ERROR(graph.attention(x, x, x, {.heads = 3}), "heads divide");
  EXPECT_ERROR(graph.reshape(x, {Axis::Moves, 40}), "cannot reshape");
  EXPECT_ERROR(graph.slice(x, 2, 6, 3), "within its axis");
  EXPECT_ERROR(graph.gather(x, x), "mixed up");
  EXPECT_ERROR(graph.parameter({"w", {4, 8}}), "two shapes");
  EXPECT_ERROR(graph.input("y"), "no input 'y'");
  EXPECT_ERROR(graph.output_value("y"), "no output 'y'");
}

TEST(Graph, SharesByNameCountsAndPrunes) {
  Graph graph = small_graph();
  const Value twice = dense(graph, "shared", dense(graph, "shared", graph.input("x"), 8), 8);
  graph.output("extra", dense(graph, "extra", twice, 2), true);
  graph.output("main", twice);
  EXPECT_EQ(graph.parameter_count(), 72 + 18);

  const Graph pruned = graph.for_play();
  EXPECT_EQ(pruned.parameter_count(), 72);
  EXPECT_EQ(pruned.flops({.batch = 3}), 2 * (2 * 3 * 5 * 8 * 8));
  EXPECT_EQ(pruned.find_output("main"), 0U);
  EXPECT_FALSE(pruned.find_output("extra"));
}

class Encoders : public testing::TestWithParam<ModelSpec> {};

INSTANTIATE_TEST_SUITE_P(All, Encoders,
                         testing::Values(spec_with({"motifs=true", "move_messages=true",
                                                    "attack_messages=8", "move_context=true"}),
                                         ModelSpec{.encoder = "chessbook", .history_planes = 7},
                                         ModelSpec{.encoder = "board"}, ModelSpec{.encoder = "fen"},
                                         ModelSpec{.encoder = "gpt"},
                                         ModelSpec{.encoder = "gpt_white"},
                                         ModelSpec{.encoder = "maia3", .history_planes = 7}),
                         [](const auto& spec) { return spec.param.encoder; });

TEST_P(Encoders, StayWithinTheirDeclaredInputs) {
  const Batch batch = random_batch(GetParam(), 400, 1);
  const std::vector<InputSpec> inputs = make_encoder(GetParam())->inputs();
  ASSERT_EQ(batch.columns.size(), inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Column& column = batch.columns[i];
    EXPECT_EQ(std::ssize(column.ints) + std::ssize(column.floats),
              element_count(inputs[i].shape, batch.sizes));
    for (const float value : column.floats) ASSERT_LE(std::abs(value), 5);
    if (inputs[i].vocabulary == 0) continue;
    EXPECT_GE(std::ranges::min(column.ints), -1);
    EXPECT_LT(std::ranges::max(column.ints), inputs[i].vocabulary);
  }
}

/// The rows of an input, in an order that does not depend on the order of the moves.
std::multiset<std::vector<int32_t>> rows_of(const Game& game, std::string_view input) {
  const auto encoder = make_encoder(spec_with({"history_planes=3", "motifs=true"}));
  Batch batch;
  encoder->append(game, {}, MoveList(game.position()), batch);
  const Graph graph(encoder->inputs());
  const auto& ints = batch.columns[graph.input(input)].ints;
  const int64_t width = graph.width(graph.input(input));
  std::multiset<std::vector<int32_t>> rows;
  for (auto row = ints.begin(); row != ints.end(); row += width) rows.emplace(row, row + width);
  return rows;
}

TEST(Encoder, SeesBothColoursAlike) {
  Random random(5);
  for (int i = 0; i < 100; ++i) {
    const Game game = random_game(random, random.below(150));
    Game mirrored(game.start().relative_to(Black));
    for (const Move move : game.moves()) mirrored.play(move.relative_to(Black));
    for (const char* input :
         {"pieces", "square_features", "history_planes", "move_features", "move_paths"}) {
      ASSERT_EQ(rows_of(game, input), rows_of(mirrored, input))
          << input << " " << game.position().fen();
    }
  }
}

TEST(Encoder, GivesEveryMoveItsOwnPlaceInThePolicy) {
  const auto encoder = make_encoder({});
  const Game game = game_of("", "1n2k2r/P1P3P1/8/8/8/8/8/R3K2R w KQ -");
  Batch batch;
  encoder->append(game, {}, MoveList(game.position()), batch);
  const auto& places = batch.columns[Graph(encoder->inputs()).input("move_index")].ints;
  EXPECT_EQ(std::ssize(std::set(places.begin(), places.end())), batch.sizes.moves);
  EXPECT_LT(std::ranges::max(places), 4864);
}

class ModelFiles : public testing::Test {
 protected:
  ModelFiles() {
    model.training = {{"steps", 7}};
    model.stored_policy =
        MovePolicy::calibrated({.hurry = 0.25}, HelperId{"mine", "0123456789abcdef"});
    model.game_sketches = {std::string("a\0b", 3), "c"};
    save_model(model, path);
  }

  void load_changed(const std::function<void(std::string&)>& change) const {
    std::string bytes = read_file(path);
    change(bytes);
    load_model(folder.write("changed", bytes).string());
  }

  TempFolder folder;
  fs::path path = folder / "model.safetensors";
  Model model = noisy_model({.width = 8, .depth = 1, .heads = 2, .policy_width = 8});
};

TEST_F(ModelFiles, RoundTrip) {
  for (const fs::path& given : {path, folder / ""}) {
    const Model loaded = load_model(given.string());
    EXPECT_EQ(loaded.weights, model.weights);
    EXPECT_EQ(write_settings(loaded.spec), write_settings(model.spec));
    EXPECT_EQ(loaded.training, model.training);
    EXPECT_EQ(loaded.move_policy().to_json(), model.stored_policy->to_json());
    EXPECT_EQ(loaded.move_policy().calibration->hurry, 0.25);
    EXPECT_EQ(loaded.game_sketches, model.game_sketches);
  }
}

TEST_F(ModelFiles, DamageIsNamed) {
  EXPECT_ERROR(load_changed([](std::string& bytes) { bytes.pop_back(); }), "cut off");
  EXPECT_ERROR(load_changed([](std::string& bytes) { bytes.resize(100); }), "cut off");
  EXPECT_ERROR(load_changed([](std::string& bytes) { bytes[bytes.size() - 4] ^= 1; }), "checksum");
  EXPECT_ERROR(load_changed([](std::string& bytes) { bytes = "[Event \"a game\"]"; }),
               "not a safetensors file");
  EXPECT_ERROR(load_changed([](std::string& bytes) { bytes = serialize({}, {"hunch-model", 3}); }),
               "update Hunch");
  EXPECT_ERROR(
      load_changed([](std::string& bytes) { bytes = serialize({}, {"hunch-checkpoint", 1}); }),
      "not a hunch-model");
  EXPECT_ERROR(load_model("humna"), "did you mean 'human'?");

  model.spec.width = 16;
  save_model(model, path);
  EXPECT_ERROR(load_model(path.string()), "has the shape");
}

}  // namespace
}  // namespace hunch

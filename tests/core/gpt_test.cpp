// Chess GPT and its ancestors.
#include "chess/notation.h"
#include "model/family.h"
#include "model/network.h"
#include "model/preset.h"
#include "model/tokens/move_tokens.h"
#include "play/policy.h"
#include "runtime/runtime.h"
#include "samples/networks.h"
#include "support/support.h"

namespace hunch {
namespace {

ModelSpec small(const std::string& preset) {
  return preset_spec(preset, {{"model.width=16", "model.heads=2", "model.depth=2"}});
}

std::vector<int32_t> tokens_of(const std::string& encoder, const Game& game,
                               const Context& context) {
  Batch batch;
  make_encoder({.encoder = encoder})->append(game, context, MoveList(game.position()), batch);
  return batch.columns[0].ints;
}

TEST(ChessGpt, HasThePublishedSizes) {
  const auto count = [](const std::string& preset) {
    const ModelSpec spec = preset_spec(preset);
    return build_network(spec, *make_encoder(spec)).parameter_count();
  };
  EXPECT_EQ(count("chess-gpt-30m"), 31'463'264);
  EXPECT_EQ(count("chess-gpt-16m"), 17'487'732);
  EXPECT_EQ(count("chess-gpt-moves") / 100'000, 158);
  // Less the think-time head.
  EXPECT_EQ(count("maia3"), 3'152'964 - (192 * 193 + 193));
  EXPECT_EQ(make_encoder({.encoder = "gpt"})->inputs()[0].vocabulary, 2012);
}

TEST(ChessGpt, ShowsTheBoardFromTheMoversSide) {
  const Context context = {.elo = 1650, .opponent_elo = 3000, .result = OwnResult::Loss};
  const Game game = game_of("e4 a6 e5 a5 Ke2 d5");
  const auto tokens = tokens_of("gpt", game, context);
  ASSERT_EQ(tokens.size(), 81U);
  // The class token; no rights, then both; en passant on the d file; a loss; 1600 and 2400; a8.
  EXPECT_EQ(std::vector(tokens.begin(), tokens.begin() + 10),
            (std::vector{0, 2, 4, 5, 7, 13, 20, 25, 29, 40}));
  EXPECT_EQ(tokens[74], 43);
  EXPECT_EQ(tokens[75], 44 + move_token(game.moves()[0]));
  EXPECT_EQ(tokens[80], 44 + move_token(game.last_move()));

  Game mirrored(game.start().relative_to(Black));
  for (const Move move : game.moves()) mirrored.play(move.relative_to(Black));
  EXPECT_EQ(tokens_of("gpt", mirrored, context), tokens);
}

TEST(ChessGpt, ItsAncestorsSeeAllFromWhitesSide) {
  const Context black = {.elo = 800, .opponent_elo = 1000, .result = OwnResult::Win};
  const Game game = game_of("e4");
  const auto board = tokens_of("gpt_white", game, black);
  EXPECT_EQ(board.size(), 73U);
  EXPECT_NE(board[0], tokens_of("gpt_white", Game(), black)[0]);
  EXPECT_EQ(std::vector(board.begin() + 6, board.begin() + 9), (std::vector{20, 22, 21}));
  EXPECT_EQ(tokens_of("gpt_moves", game, black),
            (std::vector{20, 22, 21, 44 + move_token(game.last_move())}));
  EXPECT_ERROR(tokens_of("gpt_moves", Game(game.position()), {}), "cannot start from a FEN");
}

TEST(IllegalMass, OfAPolicyThatKnowsNothingIsTheShareOfIllegalMoves) {
  // Four of the moves are promotions between the same two squares.
  const Game game = game_of("", "7k/P7/8/8/8/8/8/K5R1 w - -");
  const double moves = MoveList(game.position()).size();
  for (const auto& [preset, legal] : {std::pair{"chess-gpt-16m", moves / 1968},
                                      {"recurrent", (moves - 3) / 4096},
                                      {"scaling-small", (moves - 3) / 4096}}) {
    const ModelSpec spec = small(preset);
    const Model model = {spec, initial_weights(build_network(spec, *make_encoder(spec)), 0)};
    EXPECT_NEAR(make_predictor(model, preset)->predict(game, {}).illegal->mass, 1 - legal, 1e-6);
  }
  EXPECT_FALSE(open_predictor({})->predict(game, {}).illegal);
}

TEST(IllegalMass, FindsAnIllegalFavourite) {
  const ModelSpec spec = small("chess-gpt-16m");
  Model model = {spec, initial_weights(build_network(spec, *make_encoder(spec)), 0)};
  model.weights["policy.moves.bias"].values[move_token(Move(12, 28))] = std::log(1967.0F);
  const auto predictor = make_predictor(model, "test");
  // Black's e5 is the same token.
  for (const char* moves : {"", "d4"}) {
    const Prediction prediction = predictor->predict(game_of(moves), {});
    EXPECT_NEAR(prediction.illegal->mass, 0.5 - 0.5 * 19 / 1967, 1e-5);
    EXPECT_FALSE(prediction.illegal->on_top);
    EXPECT_NEAR(prediction.moves[0].p, 1967.0 / 1986, 1e-5);
  }
  EXPECT_TRUE(predictor->predict(game_of("e4 e5"), {}).illegal->on_top);
}

TEST(UnreadTokens, AreLeftOutOfTheLastBlockWithNoChangeToTheAnswer) {
  // These answer from their first token, their last, and all of them.
  for (const auto& [preset, saves] :
       {std::pair{"chess-gpt-16m", true}, {"athena-small", true}, {"recurrent", false}}) {
    const ModelSpec spec = small(preset);
    const auto encoder = make_encoder(spec);
    Graph whole(encoder->inputs());
    encoder->build(whole, spec);
    const Graph cut = build_network(spec, *encoder);
    const Batch batch = random_batch(spec, 3, 1);
    EXPECT_EQ(cut.parameter_count(), whole.parameter_count()) << preset;
    EXPECT_EQ(4 * cut.flops(batch.sizes) < 3 * whole.flops(batch.sizes), saves) << preset;

    const Tensors weights = noisy_weights(whole, 1);
    Outputs expected;
    Outputs found;
    make_runtime(whole.for_play(), weights)->run(batch, expected);
    make_runtime(cut.for_play(), weights)->run(batch, found);
    ASSERT_EQ(found.size(), expected.size());
    for (size_t output = 0; output < found.size(); ++output) {
      ASSERT_EQ(found[output].size(), expected[output].size());
      for (size_t i = 0; i < found[output].size(); ++i)
        ASSERT_NEAR(found[output][i], expected[output][i], 1e-4) << preset;
    }
  }
}

class Counting : public Executor {
 public:
  Counting(std::unique_ptr<Executor> inner, size_t& tokens)
      : inner_(std::move(inner)), tokens_(tokens) {}
  const Graph& graph() const override { return inner_->graph(); }
  void run(const Batch& batch, Outputs& outputs) const override {
    tokens_ += batch.columns[0].ints.size();
    inner_->run(batch, outputs);
  }

 private:
  std::unique_ptr<Executor> inner_;
  size_t& tokens_;
};

TEST(KeyValueCache, GivesTheSameAnswersForOneTokenAMove) {
  const ModelSpec spec = spec_with({"places=32"}, small("chess-gpt-moves"));
  const Model model = noisy_model(spec);
  size_t tokens = 0;
  const auto cached = make_predictor(
      model, "test", {.make_executor = [&](Graph graph, const Tensors& weights) {
        return std::make_unique<Counting>(make_runtime(std::move(graph), weights), tokens);
      }});
  const auto expect_same = [&](const Game& game) {
    const Context context = {.result = OwnResult::Draw};
    const Prediction fresh = make_predictor(model, "test")->predict(game, context);
    const Prediction warm = cached->predict(game, context);
    for (size_t i = 0; i < fresh.moves.size(); ++i)
      ASSERT_NEAR(warm.moves[i].p, fresh.moves[i].p, 1e-5);
  };

  Random random(3);
  const Game whole = random_game(random, 50);
  Game game;
  for (const Move move : whole.moves()) {
    expect_same(game);
    game.play(move);
  }
  EXPECT_EQ(tokens, 3U + 49);

  // Another game in between, and then a takeback.
  expect_same(random_game(random, 20));
  tokens = 0;
  for (int i = 0; i < 5; ++i) game.undo();
  game.play(MoveList(game.position())[0]);
  expect_same(game);
  EXPECT_EQ(tokens, 1U);
}

TEST(Trunks, FitEveryEncoderAndItsHead) {
  for (const std::string_view trunk : trunks().names()) {
    for (const char* preset : {"hunch", "chessbook-mini", "chess-gpt-16m", "recurrent",
                               "scaling-small", "athena-small"}) {
      ModelSpec spec = small(preset);
      // Only the tactical encoder lists the pieces.
      if (trunk == "pieces" && spec.encoder != "tactical") continue;
      spec.trunk = trunk;
      const auto predictor = make_predictor(noisy_model(spec), preset);
      // The two differ only in the far corner of the board.
      const auto p = [&](const char* fen) {
        return predictor->predict(game_of("", fen), {}).moves[0].p;
      };
      EXPECT_NE(p("k6n/8/8/8/8/8/P7/K7 w - -"), p("k6r/8/8/8/8/8/P7/K7 w - -"))
          << trunk << " " << preset;
    }
  }
  ModelSpec spec = small("chess-gpt-moves");
  spec.trunk = "resnet";
  EXPECT_ERROR(noisy_model(spec), "model.trunk does not fit model.encoder = 'gpt_moves'");
  spec = small("recurrent");
  spec.trunk = "pieces";
  EXPECT_ERROR(noisy_model(spec), "model.trunk does not fit model.encoder");
  EXPECT_ERROR(noisy_model({.trunk = "mamab"}), "did you mean 'mamba'");
}

}  // namespace
}  // namespace hunch

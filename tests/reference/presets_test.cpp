// The test that every preset passes.
#include "chess/notation.h"
#include "model/network.h"
#include "model/preset.h"
#include "play/policy.h"
#include "reference/back_ends.h"
#include "samples/networks.h"
#include "support/support.h"
#include "train/examples/training_data.h"
#include "train/learning/learner.h"
#include "util/embedded.h"

namespace hunch {
namespace {

std::vector<std::string> architectures() {
  std::vector<std::string> names;
  for (const EmbeddedFile& preset : embedded_presets()) {
    if (load_preset(std::string(preset.name)).contains("model")) names.emplace_back(preset.name);
  }
  return names;
}

std::string test_name(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::ranges::replace(name, '-', '_');
  return name;
}

/// A short game, or its positions with its moves as the best and a worse one beside each.
fs::path write_data(const TempFolder& folder, const Game& game, bool labelled) {
  if (!labelled) return folder.write("game.pgn", write_pgn(game, {}, Result::Draw, {}));
  std::string lines;
  for (int ago = game.plies(); ago > 0; --ago) {
    const Move best = game.last_move(ago - 1);
    Json scores = Json::array({{{"move", to_uci(best)}, {"cp", 300}}});
    const MoveList moves(game.position(ago));
    scores.push_back({{"move", to_uci(moves[moves[0] == best ? 1 : 0])}, {"cp", -300}});
    lines += to_text({{"fen", game.position(ago).fen()},
                      {"move", to_uci(best)},
                      {"cp", 300},
                      {"scores", scores}}) +
             "\n";
  }
  return folder.write("labels.jsonl", lines);
}

void check_preset(const std::string& name, int widest) {
  const TempFolder folder;
  RunConfig config;
  read_settings(load_preset(name), config);
  ModelSpec& spec = config.model;
  spec.depth = std::min(spec.depth, spec.width > 256 ? 1 : 2);
  spec.iterations = std::min(spec.iterations, 2);
  spec.width = std::min(spec.width, widest / spec.heads * spec.heads);
  const Game game = game_of("e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6");
  config.data = {};
  config.data.paths = {write_data(folder, game, spec.engine_trained).string()};
  config.data.validation = 0;
  config.train.ema = 0;
  config.train.adam_lr = config.train.muon_lr = 0.4 / std::max(spec.width, 64);
  // Aurora's steps take many times longer, and have tests of their own.
  if (config.train.optimizer == "aurora") config.train.optimizer = "muon";

  ThreadPool pool(1);
  const TrainingData data(config.data, folder / "data", 1);
  const auto encoder = make_encoder(spec);
  const Graph graph = build_network(spec, *encoder);
  const Objective objective(spec, config.train.losses, *encoder);
  const auto batches =
      Loader(data.train(), *encoder, config, objective, 0, false).load(0, game.plies(), pool);
  Learner learner(objective, config.train, initial_weights(graph, 0), pool);
  const auto fits = [&](const Metrics& metrics, double slack = 0) {
    auto means = metrics.means();
    // A value's target may be spread over bins, or be a chance, so its loss has a floor.
    return spec.has_policy() ? means["policy_loss"] < 0.15 + slack
                             : means["action_value_loss"] < 1.3 + slack;
  };
  ASSERT_FALSE(fits(learner.evaluate(batches), 1));
  constexpr double kMostSteps = 500;
  for (int step = 1; step < kMostSteps; ++step) {
    if (fits(learner.train(batches, step, std::min(step / 10.0, 1 - step / kMostSteps)))) break;
  }
  EXPECT_TRUE(fits(learner.evaluate(batches), 0.25)) << to_text(learner.evaluate(batches).means());

  save_model({spec, learner.averaged_weights()}, folder / "model");
  const Model model = load_model((folder / "model").string());
  EXPECT_EQ(model.weights, learner.averaged_weights());
  Batch inputs = batches[0].batch;
  inputs.columns.resize(graph.inputs().size());
  expect_parity(graph, model.weights, inputs);

  const auto predictor = make_predictor(model, name);
  Random random(1);
  Game played;
  while (!played.outcome(true) && played.plies() < 300) {
    const MoveList moves(played.position());
    const Prediction prediction = predictor->predict(played, {});
    ASSERT_EQ(std::ssize(prediction.moves), moves.size());
    ASSERT_TRUE(played.position().is_legal(prediction.moves[0].move));
    played.play(prediction.moves[0].move);
    if (!played.outcome(true)) {
      const MoveList replies(played.position());
      played.play(replies[random.below(replies.size())]);
    }
  }
}

class Preset : public testing::TestWithParam<std::string> {};
class SlowPreset : public Preset {};

INSTANTIATE_TEST_SUITE_P(Every, Preset, testing::ValuesIn(architectures()), test_name);
INSTANTIATE_TEST_SUITE_P(SlowEvery, SlowPreset, testing::ValuesIn(architectures()), test_name);

TEST_P(Preset, OverfitsSavesLoadsAndPlays) { check_preset(GetParam(), 48); }
TEST_P(SlowPreset, DoesSoAtFullWidth) { check_preset(GetParam(), 8192); }

TEST_P(Preset, IsEqualInEveryBackEndAtFullWidth) {
  ModelSpec spec = preset_spec(GetParam());
  if (spec.width > 256) spec.depth = 1;
  const Model model = noisy_model(spec);
  const auto encoder = make_encoder(spec);
  Batch batch;
  if (encoder->row_per_move()) {
    encoder->append(Game(), {}, MoveList(Move(12, 28)), batch);
  } else {
    batch = random_batch(spec, 2, 2);
  }
  expect_parity(build_network(spec, *encoder), model.weights, batch);
}

}  // namespace
}  // namespace hunch

// The back ends against each other: every operation and every switch.
#include <set>

#include "model/network.h"
#include "model/preset.h"
#include "reference/back_ends.h"
#include "samples/loss_trial.h"
#include "samples/networks.h"
#include "samples/operations.h"
#include "support/support.h"
#include "torch/torch_executor.h"
#include "util/embedded.h"

namespace hunch {
namespace {

TEST(Parity, EveryOperation) {
  std::set<Op> covered;
  for (const auto& [name, graph] : graphs_with_every_operation(false)) {
    SCOPED_TRACE(name);
    expect_parity(graph, noisy_weights(graph, 1), batch_for_operations());
  }
  for (const auto& [name, graph] : graphs_with_every_operation(true)) {
    SCOPED_TRACE(name);
    for (const Node& node : graph.nodes()) covered.insert(node.op);
    expect_equal_gradients(graph, noisy_weights(graph, 1), batch_for_operations());
  }
  EXPECT_EQ(std::ssize(covered), kOpCount);
}

TEST(Parity, EveryLoss) {
  for (const ModelSpec& spec : specs_with_every_loss()) {
    SCOPED_TRACE(spec.encoder + " " + spec.policy);
    const LossTrial trial(spec, {.result_ramp_plies = 9, .policy_temperature = 50});
    expect_equal_gradients(trial.objective.graph, trial.weights, trial.batch);
  }
}

TEST(Parity, LossesStayInFp32BesideBf16) {
  for (const ModelSpec& spec : specs_with_every_loss()) {
    LossTrial trial(spec, {});
    // With these weights every head gives exactly zeros, so that only a loss itself could round.
    for (auto& [name, tensor] : trial.weights) std::ranges::fill(tensor.values, 0.0F);
    const Graph& graph = trial.objective.graph;
    Outputs exact;
    Outputs rounded;
    make_torch_executor(graph, trial.weights)->run(trial.batch, exact);
    make_torch_executor(graph, trial.weights, true)->run(trial.batch, rounded);
    const std::vector<std::string>& names = trial.objective.losses;
    for (size_t i = 0; i < 2 * names.size(); ++i) {
      // This head adds an input of the encoder's, which bf16 does round.
      if (names[i / 2] == "time_loss") continue;
      const size_t totals = *graph.find_output(kTotalsOutput);
      EXPECT_NEAR(rounded[totals][i], exact[totals][i], 1e-5 * exact[totals][i]) << names[i / 2];
    }
  }
}

void expect_model_parity(const Model& model) {
  const Graph graph = build_network(model.spec, *make_encoder(model.spec));
  for (const int positions : {1, 2})
    expect_parity(graph, model.weights, random_batch(model.spec, positions, 2));
}

TEST(SlowParity, ChessbookAtFullSize) {
  expect_model_parity(noisy_model(preset_spec("chessbook")));
}

TEST(SlowParity, AthenaAtFullSize) {
  const Model model = noisy_model(preset_spec("athena"));
  const auto encoder = make_encoder(model.spec);
  Batch batch;
  encoder->append(Game(), {}, MoveList(Move(12, 28)), batch);
  expect_parity(build_network(model.spec, *encoder), model.weights, batch);
}

TEST(Parity, EachSwitchOnItsOwn) {
  const ModelSpec plain = {.width = 16, .depth = 1, .policy_width = 8, .time_head = true};
  const auto size = [](const ModelSpec& spec) {
    return build_network(spec, *make_encoder(spec)).parameter_count();
  };
  for (const char* change : {"encoder=chessbook",  "square_features=false", "move_features=false",
                             "history_planes=2",   "motifs=true",           "move_messages=true",
                             "attack_messages=8",  "move_context=true",     "film=true",
                             "dynamic_bias=8",     "gated_ffn=true",        "policy=squares",
                             "policy_block=true",  "value_block=true",      "future_plies=2",
                             "time_head=false",    "result_head=false",     "iterations=3",
                             "ffn_multiple=64",    "value_head=true",       "action_values=direct",
                             "action_values=bins", "biases=true",           "trunk=resnet",
                             "trunk=vit",          "trunk=mamba",           "side_heads=['legal']",
                             "trunk=pieces",       "time_width=4",          "plan_moves=2",
                             "line_plies=2"}) {
    SCOPED_TRACE(change);
    const ModelSpec spec = spec_with({change}, plain);
    EXPECT_NE(size(spec), size(plain));
    const Model model = noisy_model(spec);
    expect_model_parity(model);
    expect_equal_gradients(build_network(spec, *make_encoder(spec)), model.weights,
                           random_batch(spec, 3, 2));
  }
}

TEST(Parity, APositionsValueFromItsMoves) {
  const ModelSpec spec = spec_with({"position_value=true", "move_context=true"},
                                   {.width = 16, .depth = 1, .policy_width = 8});
  const Model model = noisy_model(spec);
  expect_model_parity(model);
  expect_equal_gradients(build_network(spec, *make_encoder(spec)), model.weights,
                         random_batch(spec, 3, 2));
}

TEST(Parity, OtherSettingsOfTheSpec) {
  expect_model_parity(noisy_model({.width = 30,
                                   .depth = 2,
                                   .heads = 5,
                                   .activation = "gelu",
                                   .norm = "rms",
                                   .square_bias = false,
                                   .dropout = 0.1,
                                   .policy_width = 7,
                                   .result_head = false}));
  expect_model_parity(noisy_model({.depth = 0}));
}

TEST(Parity, EveryEmbeddedModel) {
  ASSERT_FALSE(embedded_models().empty());
  for (const EmbeddedFile& model : embedded_models())
    expect_model_parity(load_model(std::string(model.name)));
}

TEST(Parity, Bf16IsCloseToFp32) {
  const Model model = load_model("human");
  const Graph graph = build_network(model.spec, *make_encoder(model.spec));
  const Batch batch = random_batch(model.spec, 3, 3);
  Outputs exact;
  Outputs rounded;
  make_torch_executor(graph, model.weights)->run(batch, exact);
  make_torch_executor(graph, model.weights, true)->run(batch, rounded);
  EXPECT_NE(rounded, exact);
  for (size_t i = 0; i < exact.size(); ++i) EXPECT_TRUE(all_near(rounded[i], exact[i], 0.1));
}

}  // namespace
}  // namespace hunch

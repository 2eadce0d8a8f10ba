// bf16 and int8, and the threads of the runtime.
#include "eval/speed.h"
#include "model/network.h"
#include "model/preset.h"
#include "play/policy.h"
#include "runtime/runtime.h"
#include "samples/networks.h"
#include "support/support.h"
#include "util/threads/thread_pool.h"

namespace hunch {
namespace {

constexpr std::array kPrecisions = {Precision::Fp32, Precision::Bf16, Precision::Int8};

TEST(Precision, StaysCloseToFp32OnEveryTarget) {
  for (const char* name : {"human", "strong"}) {
    const Model model = load_model(name);
    const auto encoder = make_encoder(model.spec);
    const Graph graph = build_network(model.spec, *encoder).for_play();
    Batch batch;
    for (const Game& game : benchmark_games())
      encoder->append(game, benchmark_context(), MoveList(game.position()), batch);
    const auto policy = [&](Precision precision, const Kernels* kernels) {
      Outputs outputs;
      make_runtime(graph, model.weights, {precision, 1, kernels})->run(batch, outputs);
      return outputs[*graph.find_output(kPolicyOutput)];
    };
    const std::vector<float> exact = policy(Precision::Fp32, &default_kernels());
    const std::vector<float> usual = policy(Precision::Int8, &default_kernels());
    for (const Kernels* kernels : available_kernels()) {
      for (const auto& [precision, bound] :
           {std::pair{Precision::Bf16, 0.0003}, {Precision::Int8, 0.003}}) {
        const std::vector<float> rounded = policy(precision, kernels);
        double nats = 0;
        for (size_t i = 0; i < exact.size(); ++i)
          nats +=
              std::exp(exact[i]) * (exact[i] - rounded[i]) / static_cast<double>(batch.sizes.batch);
        EXPECT_GT(nats, bound / 1000) << name << " on " << kernels->name;
        EXPECT_LT(nats, bound) << name << " on " << kernels->name;
        if (precision != Precision::Int8) continue;

        // In int8, only the odd activation is rounded otherwise on another CPU, which moves that
        // position alone. A weight would move them all.
        size_t apart = 0;
        for (size_t i = 0; i < rounded.size(); ++i)
          apart += std::abs(rounded[i] - usual[i]) > 1e-3F ? 1 : 0;
        EXPECT_LT(apart, rounded.size() / 2) << name << " on " << kernels->name;
      }
    }
  }
}

TEST(Precision, ServesEveryKindOfNetwork) {
  for (const char* preset : {"chessbook-mini", "scaling-medium", "recurrent", "chess-gpt-16m",
                             "chess-gpt-moves", "maia1", "maia3", "vit", "mamba"}) {
    const ModelSpec spec = preset_spec(preset, {{"model.depth=1"}});
    const Model model = noisy_model(spec);
    const Graph graph = build_network(spec, *make_encoder(spec)).for_play();
    const Batch batch = random_batch(spec, 2, 5);
    std::array<Outputs, 3> outputs;
    for (size_t i = 0; i < outputs.size(); ++i)
      make_runtime(graph, model.weights, {kPrecisions[i]})->run(batch, outputs[i]);
    const size_t policy = *graph.find_output(kPolicyOutput);
    EXPECT_TRUE(all_near(outputs[1][policy], outputs[0][policy], 0.02)) << preset;
    EXPECT_TRUE(all_near(outputs[2][policy], outputs[0][policy], 0.1)) << preset;
  }
}

TEST(Threads, ChangeNoAnswerOfALargeModel) {
  const Model model = noisy_model(preset_spec("chess-gpt-16m", {{"model.depth=1"}}));
  const std::vector<Game> games = benchmark_games();
  std::vector<Query> queries(7);
  for (size_t i = 0; i < queries.size(); ++i) queries[i].game = &games[i];
  const auto first_p = [](const Prediction& prediction) { return prediction.moves[0].p; };
  for (const Precision precision : kPrecisions) {
    const auto alone = make_predictor(model, "test", {.precision = precision});
    const auto shared = make_predictor(model, "test", {.precision = precision, .threads = 3});
    // Several callers at once, some with one position and some with a batch.
    ThreadPool(3).for_each(6, [&](size_t call) {
      std::vector<Prediction> predictions(call % 2 == 0 ? 1 : queries.size());
      shared->predict(std::span(queries).first(predictions.size()), predictions);
      for (size_t i = 0; i < predictions.size(); ++i)
        EXPECT_EQ(first_p(predictions[i]), first_p(alone->predict(games[i], {})));
    });
  }
}

TEST(Runtime, ServesBatchesOfChangingSizes) {
  const Model model = noisy_model({.time_head = true});
  const Graph graph = build_network(model.spec, *make_encoder(model.spec)).for_play();
  const auto kept = make_runtime(graph, model.weights, {Precision::Int8});
  std::vector<Batch> batches;
  for (const int positions : {1, 1, 5, 1, 2, 2, 2, 9})
    batches.push_back(random_batch(model.spec, positions, batches.size()));
  std::vector<Outputs> warm(batches.size());
  for (size_t i = 0; i < batches.size(); ++i) kept->run(batches[i], warm[i]);
  for (size_t i = 0; i < batches.size(); ++i) {
    Outputs fresh;
    make_runtime(graph, model.weights, {Precision::Int8})->run(batches[i], fresh);
    EXPECT_EQ(warm[i], fresh);
  }
}

}  // namespace
}  // namespace hunch

// ./run bench: one whole prediction against the forward passes alone of the same model in LibTorch,
// and of Maia-1 in ONNX Runtime, on one thread.
#include <map>

#include "contest.h"
#include "convert/import.h"
#include "eval/speed.h"
#include "model/network.h"
#include "play/policy.h"
#include "runtime/kernels/kernels.h"
#include "torch/torch_executor.h"

namespace hunch {

void race_prediction(const std::string& name, const std::string& maia1) {
  constexpr double kSeconds = 8;
  const Model model = load_model(name);
  const std::vector<Game> games = benchmark_games();
  const auto predictor = make_predictor(model, name);
  const PeakLoop peak(model.precision);
  std::vector<std::function<void()>> tasks = {peak.task, [&] {
                                                for (const Game& game : games)
                                                  predictor->predict(game, benchmark_context());
                                              }};

  std::vector<std::string> names;
  const auto enter = [&](const ModelSpec& spec, const Entrant& entrant, const std::string& title) {
    names.push_back(title + entrant.name);
    tasks.emplace_back([entrant, batches = benchmark_batches(spec, games.size(), 1)] {
      Outputs outputs;
      for (const Batch& batch : batches) entrant.executor->run(batch, outputs);
    });
  };
  const auto graph_of = [](const Model& of) {
    return build_network(of.spec, *make_encoder(of.spec)).for_play();
  };
  for (const bool bf16 : {false, true}) {
    enter(model.spec,
          {bf16 ? "libtorch_bf16" : "libtorch_fp32",
           make_torch_executor(graph_of(model), model.net_weights(0), bf16)},
          "the same, ");
  }
  const Model maia = maia1.empty() ? model_for("maia1") : import_model({{fs::path(maia1)}});
  for (const Entrant& entrant : onnx_entrants(graph_of(maia), maia.weights, 1))
    enter(maia.spec, entrant, "Maia-1, ");
  const std::vector<double> seconds = time_in_turn(tasks, kSeconds);

  const double to_ms = 1000 / static_cast<double>(games.size());
  fmt::print("{} in {} on {}, encoding included: {:.3f} ms, {:.0f}% of the peak\n",
             predictor->name(), kPrecisionNames[static_cast<size_t>(model.precision)],
             default_kernels().name, seconds[1] * to_ms,
             100 * benchmark_flops(model, games) / seconds[1] / (peak.operations / seconds[0]));
  std::map<std::string, double> best;
  for (size_t i = 0; i < names.size(); ++i) {
    double& least = best.try_emplace(names[i], HUGE_VAL).first->second;
    least = std::min(least, seconds[2 + i]);
  }
  for (const auto& [title, least] : best)
    fmt::print("{:<28}{:7.3f} ms {:5.1f}x\n", title, least * to_ms, least / seconds[1]);
}

}  // namespace hunch

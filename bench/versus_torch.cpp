// Times one whole prediction in Hunch's runtime against LibTorch's forward pass alone, with the
// same weights and positions, on one thread.
//
//   ./run bench [MODEL]
#include <algorithm>
#include <iostream>

#include "eval/speed.h"
#include "model/network.h"
#include "predict/network_predictor.h"
#include "runtime/kernels/kernels.h"
#include "torch/torch_executor.h"
#include "util/system.h"

namespace hunch {
namespace {

constexpr double kSeconds = 8;

void compare(const std::string& name) {
  keep_freed_memory();
  const Model model = load_model(name);
  const std::vector<Game> games = benchmark_games();
  const auto encoder = make_encoder(model.spec);
  std::vector<Batch> batches(games.size());
  for (size_t i = 0; i < games.size(); ++i) {
    encoder->append(games[i], benchmark_context(), MoveList(games[i].position()), batches[i]);
  }

  const auto predictor = make_predictor(model, name);
  const Graph graph = build_network(model.spec, *encoder).for_play();
  const auto torch_task = [&](bool bf16) {
    return [&, executor = std::shared_ptr(make_torch_executor(graph, model.weights, bf16))] {
      Outputs outputs;
      for (const Batch& batch : batches) executor->run(batch, outputs);
    };
  };
  const PeakLoop peak;
  const std::vector<std::function<void()>> tasks = {[&] {
                                                      for (const Game& game : games)
                                                        predictor->predict(game,
                                                                           benchmark_context());
                                                    },
                                                    torch_task(false), torch_task(true), peak.task};
  const std::vector<double> seconds = time_in_turn(tasks, kSeconds);

  const double to_ms = 1000 / static_cast<double>(games.size());
  const double rate = benchmark_flops(model, games) / seconds[0];
  const double peak_rate = peak.operations / seconds[3];
  fmt::print("{}, {} positions one at a time, one thread, {}\n", predictor->name(), games.size(),
             default_kernels().name);
  fmt::print(
      "Hunch, encoding included  {:7.3f} ms  {:.0f} of {:.0f} GFLOP/s, {:.0f}% of the fp32 peak\n",
      seconds[0] * to_ms, rate / 1e9, peak_rate / 1e9, 100 * rate / peak_rate);
  fmt::print("LibTorch fp32, forward    {:7.3f} ms\n", seconds[1] * to_ms);
  fmt::print("LibTorch bf16, forward    {:7.3f} ms\n", seconds[2] * to_ms);
  fmt::print("Faster of those / Hunch   {:7.1f}\n", std::min(seconds[1], seconds[2]) / seconds[0]);
}

}  // namespace
}  // namespace hunch

int main(int argc, char** argv) {
  try {
    hunch::compare(argc > 1 ? argv[1] : std::string(hunch::kDefaultModel));
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

#include "contest.h"

#include "convert/onnx.h"
#include "eval/speed.h"
#include "model/network.h"
#include "model/preset.h"
#include "onnx_executor.h"
#include "util/os/process.h"
#include "util/os/system.h"
#include "util/random.h"

namespace hunch {

Model model_for(const std::string& preset) {
  if (preset == "hunch") return load_model(std::string(kDefaultModel));
  const ModelSpec spec = preset_spec(preset);
  Model model = {spec, initial_weights(build_network(spec, *make_encoder(spec)), 0)};
  // Many first weights are zero, which would make every precision exact.
  Random random(0);
  for (auto& [name, tensor] : model.weights) {
    const double reach = 1 / std::sqrt(static_cast<double>(tensor.shape.back()));
    for (float& value : tensor.values)
      value += static_cast<float>(reach * (2 * random.uniform() - 1));
  }
  return model;
}

std::vector<Entrant> onnx_entrants(const Graph& graph, const Tensors& weights, int threads) {
  const std::string quantizer = environment_variable("HUNCH_QUANTIZER");
  if (quantizer.empty()) fail("start the benchmarks through ./run, which installs the quantiser");
  const ScratchFolder folder;
  const std::array<std::string, 2> files = {folder.path() / "plain.onnx",
                                            folder.path() / "fused.onnx"};
  for (const bool fused : {false, true})
    write_file_atomically(files[fused ? 1 : 0], to_onnx(graph, weights, {fused}));
  constexpr double kPatience = 600;
  Process({"/bin/sh", "-c", quantizer + R"( "$@")", "sh", files[0], files[1]}).read_line(kPatience);

  std::vector<Entrant> entrants;
  for (const std::string& file : files) {
    for (const auto& [name, suffix] :
         {std::pair{"onnxruntime_fp32", ""}, {"onnxruntime_int8", ".int8"}}) {
      const std::string bytes = read_file(file + suffix);
      entrants.push_back({name, make_onnx_executor(graph, bytes)});
      if (threads > 1)
        entrants.push_back({name, make_onnx_executor(graph, bytes, threads), threads});
    }
  }
  return entrants;
}

std::vector<Batch> benchmark_batches(const ModelSpec& spec, size_t positions, size_t each) {
  const auto encoder = make_encoder(spec);
  const std::vector<Game> games = benchmark_games();
  std::vector<Batch> batches((positions + each - 1) / each);
  for (size_t i = 0; i < positions; ++i) {
    // A step that is prime to their number takes a few positions from every stage of the games.
    const Game& game = games[7 * i % games.size()];
    encoder->append(game, benchmark_context(), MoveList(game.position()), batches[i / each]);
  }
  return batches;
}

}  // namespace hunch

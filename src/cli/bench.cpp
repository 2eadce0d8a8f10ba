#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/output.h"
#include "eval/speed.h"
#include "model/encoder.h"
#include "runtime/kernels/kernels.h"
#include "train/request.h"

namespace hunch {
namespace {

struct BenchFlags {
  ModelChoice model;
  int batch = 1;
  LoaderTrial loader;
  bool json = false;
};

void add_flags(CLI::App& command, BenchFlags& options) {
  add_model_flags(command, options.model);
  command.add_option("--batch", options.batch, "Positions to ask about at a time")
      ->check(within({1, 1 << 16}))
      ->capture_default_str();
  command.add_option("--threads", options.loader.threads, "Threads to use")
      ->check(within({1, 4096}))
      ->capture_default_str();
  command.add_option("--seconds", options.loader.seconds, "How long to measure")
      ->check(within({0, 3600}))
      ->capture_default_str();
  auto* data = command
                   .add_option("--data", options.loader.data,
                               "Instead, time the trainer's loader alone on these games")
                   ->excludes("--model", "--batch", "--precision", "--device");
  command.add_option("--preset", options.loader.preset, "What the loader makes examples for")
      ->capture_default_str()
      ->needs(data);
  command.add_option("--set", options.loader.assignments, "Change a setting of that preset")
      ->type_name("KEY=VALUE")
      ->needs(data);
  add_json_flag(command, options.json);
}

Json time_predictions(const BenchFlags& options) {
  const Model model = load_model(options.model.model);
  PredictorOptions chosen = options.model.options;
  chosen.threads = options.loader.threads;
  const Precision precision = chosen.precision.value_or(model.precision);
  const auto predictor = make_predictor(model, options.model.model, chosen);
  const auto encoder = make_encoder(model.spec);
  const std::vector<Game> games = benchmark_games(options.batch);
  std::vector<Query> queries;
  queries.reserve(games.size());
  for (const Game& game : games) queries.push_back({&game, benchmark_context()});

  std::vector<Prediction> predictions(options.batch);
  const auto predict_all = [&] {
    for (size_t first = 0; first < queries.size(); first += predictions.size())
      predictor->predict(std::span(queries).subspan(first, predictions.size()), predictions);
  };
  Batch batch;
  const auto encode_all = [&] {
    for (const Query& query : queries) {
      batch.clear();
      encoder->append(*query.game, query.context, MoveList(query.game->position()), batch);
    }
  };
  const PeakLoop peak(precision);
  const auto seconds =
      time_in_turn(std::vector<std::function<void()>>{predict_all, encode_all, peak.task},
                   options.loader.seconds);

  const auto count = static_cast<double>(games.size());
  const double rate = benchmark_flops(model, games) / seconds[0];
  const double peak_rate = peak.operations / seconds[2];
  return {{"model", predictor->name()},
          {"signature", move_signature(model)},
          {"precision", chosen.device.empty() || chosen.precision
                            ? kPrecisionNames[static_cast<size_t>(precision)]
                            : "f16"},
          {"device", chosen.device.empty() ? "cpu" : chosen.device},
          {"simd", default_kernels().name},
          {"positions", games.size()},
          {"batch", options.batch},
          {"threads", chosen.threads},
          {"ms_per_prediction", 1000 * seconds[0] / count},
          {"ms_encoding", 1000 * seconds[1] / count},
          {"predictions_per_second", std::lround(count / seconds[0])},
          {"gflops", rate / 1e9},
          {"peak_gflops", peak_rate / 1e9},
          {"share_of_peak", rate / peak_rate / chosen.threads}};
}

void run(const BenchFlags& options) {
  print_report(
      options.loader.data.empty() ? time_predictions(options) : time_loader(options.loader),
      options.json);
}

}  // namespace

void add_bench_command(CLI::App& app) {
  add_command<BenchFlags>(app, "bench", "Time predictions, or the trainer's loader", add_flags,
                          run);
}

}  // namespace hunch

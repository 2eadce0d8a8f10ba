#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/output.h"
#include "model/network.h"
#include "model/preset.h"
#include "play/helper.h"
#include "play/policy_report.h"
#include "report/axis.h"
#include "train/run_estimate.h"
#include "util/os/system.h"
#include "util/progress.h"

namespace hunch {
namespace {

struct ModelFlags {
  std::string preset;
  std::string model{kDefaultModel};
  std::vector<std::string> assignments;
  fs::path output;
  int64_t seed = 0;
  double positions = 0;
  int64_t steps = 0;
  RunHardware hardware = {.threads = 0};
  bool overwrite = false;
  bool json = false;
};

CLI::Option* add_preset_flags(CLI::App& command, ModelFlags& options) {
  auto* preset = command.add_option("--preset", options.preset, "A built-in preset or a TOML file");
  command.add_option("--set", options.assignments, "Change the preset, as in model.width=96")
      ->type_name("KEY=VALUE")
      ->needs(preset);
  add_json_flag(command, options.json);
  return preset;
}

void add_info_flags(CLI::App& command, ModelFlags& options) {
  auto* preset = add_preset_flags(command, options);
  command.add_option("--model", options.model, "A built-in model, a model file or a run folder")
      ->excludes(preset);
  auto* positions =
      command.add_option("--positions", options.positions, "Estimate a run of this length")
          ->check(within({1, 1e15}));
  command
      .add_option("--steps", options.steps, "Or of this many steps (default: the preset's budget)")
      ->check(within({1, 1e12}))
      ->excludes(positions);
  command
      .add_option("--gpu-tflops", options.hardware.gpu_tflops, "Also on a GPU that sustains this")
      ->check(within({0.001, 1e6}));
  add_threads_flag(command, options.hardware.threads);
}

void add_init_flags(CLI::App& command, ModelFlags& options) {
  add_preset_flags(command, options)->required();
  command.add_option("-o,--output", options.output, "The model file to write")->required();
  command.add_option("--seed", options.seed, "Default: 0")->check(within({0, 0x1p53}));
  add_overwrite_flag(command, options.overwrite);
}

Json describe(const ModelSpec& spec) {
  const auto encoder = make_encoder(spec);
  const Graph graph = build_network(spec, *encoder);
  return {{"parameters", graph.parameter_count()},
          {"flops", graph.for_play().flops(sizes_of_position(*encoder))},
          {"spec", write_settings(spec)}};
}

Json estimate(RunConfig config, const ModelFlags& options) {
  if (options.steps > 0) config.train.steps = options.steps;
  Json run = estimate_run(config, options.positions,
                          {thread_count(options.hardware.threads), options.hardware.gpu_tflops});
  if (options.json) return run;
  const auto bytes = [&](const char* key) { return short_number(run[key]) + "B"; };
  std::string text =
      fmt::format("{} positions in about {} on {} thread(s), with {} of memory; {} on a GPU",
                  short_number(run["positions"]), format_duration(run["seconds"]),
                  to_text(run["threads"]), bytes("memory_bytes"), bytes("gpu_memory_bytes"));
  if (run.contains("gpu_seconds")) text += ", in about " + format_duration(run["gpu_seconds"]);
  return text;
}

void preset_info(const ModelFlags& options) {
  RunConfig config;
  read_settings(preset_with(options.preset, options.assignments), config);
  Json report = describe(config.model);
  report["run_estimate"] = estimate(config, options);
  print_report(report, options.json);
}

void info(const ModelFlags& options) {
  if (!options.preset.empty()) {
    preset_info(options);
    return;
  }
  const Model model = load_model(options.model);
  Json report = {{"model", options.model}, {"identity", model.identity()}};
  report.update(describe(model.spec));
  if (!model.ratings.empty()) report["ratings"] = model.ratings;
  report["precision"] = kPrecisionNames[static_cast<size_t>(model.precision)];
  if (options.json) report["precision_trial"] = model.precision_trial;
  if (options.positions > 0 || options.steps > 0)
    report["run_estimate"] = estimate({model.spec, {}, {}}, options);
  report["training"] = model.training;
  MovePolicy policy = model.move_policy();
  if (policy.helper) policy.use_helper(find_helper(*policy.helper, model.path.parent_path()).id);
  report["calibration"] = policy.calibration ? policy.calibration->to_json() : Json::object();
  report["move_policy"] = report_policy(policy).json;
  if (!options.json) {
    for (const char* key : {"config", "from"}) report["training"].erase(key);
    if (policy.calibration) report["calibration"] = policy.calibration->origin;
    report["move_policy"] = report_policy(policy).summary;
  }
  print_report(report, options.json);
}

void init(const ModelFlags& options) {
  OutputFiles outputs(options.overwrite, {options.preset});
  AtomicFile& output = outputs.claim(options.output);
  const ModelSpec spec = preset_spec(options.preset, options.assignments);
  output.finish_with(
      model_bytes({spec, initial_weights(build_network(spec, *make_encoder(spec)), options.seed)}));
  Json report = {{"model", options.output.string()}};
  report.update(describe(spec));
  print_report(report, options.json);
}

}  // namespace

void add_model_commands(CLI::App& app) {
  CLI::App& model =
      *app.add_subcommand("model", "Inspect and make model files")->require_subcommand(1);
  add_command<ModelFlags>(model, "info",
                          "A model's size, training and move policy, or what a preset would take",
                          add_info_flags, info);
  add_command<ModelFlags>(model, "init", "Write an untrained model", add_init_flags, init);
  add_card_command(model);
  add_convert_commands(model);
  add_calibrate_command(model);
  add_policy_command(model);
  add_precision_command(model);
}

}  // namespace hunch

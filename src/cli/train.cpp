#include "cli/train.h"

#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/output.h"

namespace hunch {
namespace {

struct Options {
  TrainRequest request;
  bool json = false;
};

void add_flags(CLI::App& command, Options& options) {
  TrainRequest& request = options.request;
  command.add_option("--preset", request.preset,
                     "A built-in preset or a TOML file (default: hunch)");
  command.add_option("--data", request.data, "Datasets, PGN files or folders of PGN files");
  command.add_option("-o,--output", request.folder, "The run's folder; an existing run is resumed")
      ->required();
  auto* minutes = command.add_option("--minutes", request.minutes, "Train for this long in all")
                      ->check(within({0.001, 1e7}));
  command.add_option("--steps", request.steps, "Train for this many steps in all")
      ->check(within({1, 1e12}))
      ->excludes(minutes);
  command.add_option("--seed", request.seed, "Default: 0")->check(within({0, 0x1p53}));
  command.add_option("--set", request.assignments, "Change a setting, as in model.width=96")
      ->type_name("KEY=VALUE");
  command.add_flag("--change-settings", request.change_settings,
                   "Resume although train.* settings differ");
  add_threads_flag(command, request.threads);
  add_json_flag(command, options.json);
}

void run(const Options& options) {
  print_report(run_training(options.request, program_arguments()), options.json);
}

}  // namespace

std::vector<std::string>& program_arguments() {
  static std::vector<std::string> arguments;
  return arguments;
}

void add_train_command(CLI::App& app) {
  add_command(app, "train", "Train a model, or resume a run", add_flags, run);
}

}  // namespace hunch

#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/output.h"
#include "train/request.h"

namespace hunch {
namespace {

struct TrainFlags {
  TrainRequest request;
  bool json = false;
};

void add_flags(CLI::App& command, TrainFlags& options) {
  TrainRequest& request = options.request;
  command.add_option("--preset", request.preset,
                     "A built-in preset or a TOML file (default: hunch, or finetune with --from)");
  command.add_option("--data", request.data,
                     "Datasets, or files and folders that `data build` reads");
  command
      .add_option("--weights", request.weights,
                  "Each --data path's share of the examples, as in 3,1")
      ->delimiter(',');
  command.add_option("--label", request.label,
                     "Games whose positions Stockfish labels as the run goes");
  command.add_option("--puzzles", request.puzzles, "Log how many of these it solves as it goes");
  command.add_option(
      "-o,--output", request.folder,
      "The run's folder; an existing run is resumed. With --player it is runs/NAME by default");
  command.add_option("--from", request.from, "Fine-tune this model");
  command.add_option("--player", request.player, "Learn from this player's moves only");
  command
      .add_option("--freeze", request.freeze,
                  "Parts to leave as they are: trunk, policy, result, time, blocks.0, ...")
      ->delimiter(',');
  auto* minutes = command.add_option("--minutes", request.minutes, "Train for this long in all")
                      ->check(within({0.001, 1e7}));
  command.add_option("--steps", request.steps, "Train for this many steps in all")
      ->check(within({1, 1e12}))
      ->excludes(minutes);
  command.add_option("--seed", request.seed, "Default: 0")->check(within({0, 0x1p53}));
  command.add_option("--set", request.assignments, "Change a setting, as in model.width=96")
      ->type_name("KEY=VALUE");
  command.add_flag("--change-settings", request.change_settings,
                   "Resume although train.* or labelling.* settings differ");
  command
      .add_option("--branch", request.branch,
                  "Go on from a run or a kept checkpoint in a new folder, with a falling rate, "
                  "up to --steps (default: a quarter more)")
      ->excludes("--preset", "--from", "--minutes");
  command.add_option("--device", request.device, "cpu (the default), cuda or cuda:N");
  command.add_option("--ranks", request.ranks, "Processes on this machine that share each batch")
      ->check(within({1, 4096}));
  add_threads_flag(command, request.threads);
  add_json_flag(command, options.json);
}

void run(const TrainFlags& options) {
  TrainRequest request = options.request;
  if (request.folder.empty()) {
    if (request.player.empty()) throw CLI::RequiredError("--output");
    std::string name = request.player;
    std::ranges::replace_if(name, [](char c) { return c == '/' || c == '.' || c == ' '; }, '_');
    request.folder = fs::path("runs") / name;
  }
  request.arguments = program_arguments();
  if (const Json summary = train(request); !summary.is_null()) print_report(summary, options.json);
}

}  // namespace

std::vector<std::string>& program_arguments() {
  static std::vector<std::string> arguments;
  return arguments;
}

void add_train_command(CLI::App& app) {
  add_command<TrainFlags>(app, "train", "Train a model, or resume a run", add_flags, run);
}

}  // namespace hunch

#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/output.h"
#include "eval/moves.h"
#include "util/system.h"

namespace hunch {
namespace {

struct Options {
  std::vector<fs::path> inputs;
  ModelChoice model;
  FilterSettings filter;
  std::string part = "all";
  int threads = 0;
  bool json = false;
};

void add_flags(CLI::App& command, Options& options) {
  command.add_option("games", options.inputs, "PGN files or datasets")->required();
  add_model_flags(command, options.model);
  command.add_option("--part", options.part, "Of a dataset: all, train or validation")
      ->capture_default_str();
  add_threads_flag(command, options.threads);
  add_json_flag(command, options.json);
  add_settings_flags(command, options.filter, "Filters");
}

void print_row(std::string_view label, const MoveMatching& matching) {
  if (matching.positions == 0) return;
  const Json row = matching.to_json();
  print(fmt::format("{:<14}{:>11}{:>8.2f}%{:>8.2f}%{:>10.4f}\n", label,
                    with_commas(matching.positions), 100 * row["top1"].get<double>(),
                    100 * row["top5"].get<double>(), row["log_loss"].get<double>()));
}

void moves(const Options& options) {
  const auto predictor = open_predictor(options.model);
  const auto part = static_cast<Part>(index_of_name("part", options.part, kPartNames));
  const MovesReport report =
      evaluate_moves(*predictor, Inputs::resolve(options.inputs), Filter(options.filter), part,
                     thread_count(options.threads));
  if (options.json) {
    print_json({{"model", predictor->name()},
                {"games", report.games},
                {"all", report.all.to_json()},
                {"maia_protocol", report.maia_protocol.to_json()},
                {"skipped", report.import.skipped}});
    return;
  }
  print(fmt::format("{} on {} games\n{:>25}{:>9}{:>9}{:>10}\n", predictor->name(),
                    with_commas(report.games), "positions", "top-1", "top-5", "log loss"));
  print_row("every move", report.all);
  print_row("Maia protocol", report.maia_protocol);
}

}  // namespace

void add_eval_commands(CLI::App& app) {
  CLI::App& eval = *app.add_subcommand("eval", "Measure a model")->require_subcommand(1);
  add_command(eval, "moves", "How often it predicts the move that was played", add_flags, moves);
}

}  // namespace hunch

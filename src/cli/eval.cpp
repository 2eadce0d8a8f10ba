#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/games_flags.h"
#include "cli/output.h"
#include "eval/measurements.h"
#include "eval/results.h"
#include "eval/runner.h"
#include "predict/outside_predictor.h"
#include "util/progress.h"
#include "util/system.h"

namespace hunch {
namespace {

constexpr std::string_view kProgramPrefix = "exec:";

struct Options {
  GamesChoice games;
  std::vector<std::string> models;
  std::string precision = "fp32";
  EngineSettings engine;
  bool stockfish = false;
  int plays = 8;
  bool bare_fen = false;
  fs::path dump;
  fs::path report;
  bool overwrite = false;
  bool json = false;
};

void add_common_flags(CLI::App& command, Options& options) {
  options.games.add_flags(command);
  command
      .add_option("--model", options.models,
                  "A model, or exec:COMMAND for an outside program. Repeat it to compare")
      ->allow_extra_args(false);
  add_precision_flag(command, options.precision);
  command.add_option("--dump", options.dump, "Write each position's results as JSON Lines");
  command.add_option("--report", options.report, "Write a page of charts");
  add_overwrite_flag(command, options.overwrite);
  add_json_flag(command, options.json);
}

void add_result_flags(CLI::App& command, Options& options) {
  add_common_flags(command, options);
  command.add_flag("--stockfish", options.stockfish, "Also measure Stockfish, as a baseline")
      ->group("Engine");
  add_settings_flags(command, options.engine, "Engine");
}

void add_strength_flags(CLI::App& command, Options& options) {
  add_result_flags(command, options);
  command
      .add_option("--plays", options.plays,
                  "How often the rating-limited Stockfish plays each position")
      ->check(within({1, 1000}))
      ->capture_default_str()
      ->group("Engine");
}

void add_moves_flags(CLI::App& command, Options& options) {
  add_strength_flags(command, options);
  command.add_flag("--bare-fen", options.bare_fen,
                   "Also measure each model without the game's history");
}

Subjects open_subjects(const Options& options, bool needs_engine) {
  Subjects subjects{{}, {}, options.stockfish, options.plays, options.bare_fen};
  for (const std::string& name : options.models) {
    subjects.models.push_back(name.starts_with(kProgramPrefix)
                                  ? make_outside_predictor(name.substr(kProgramPrefix.size()))
                                  : open_predictor({name, options.precision}));
  }
  if (subjects.models.empty())
    subjects.models.push_back(open_predictor({.precision = options.precision}));
  if (needs_engine || options.stockfish)
    subjects.engine = std::make_unique<EnginePool>(options.engine);
  return subjects;
}

std::vector<std::string> overlap_warnings(const Subjects& subjects, const TestSet& set) {
  std::vector<std::string> warnings;
  for (const auto& model : subjects.models) {
    const double share = training_overlap(*model, set);
    if (share == 0) continue;
    warnings.push_back(fmt::format("about {:.0f}% of these games are in the training data of {}",
                                   100 * share, model->name()));
    note("warning: " + warnings.back());
  }
  return warnings;
}

template <Measurement (*Make)(const Subjects&), bool NeedsEngine = false>
void run(const Options& options) {
  for (const fs::path& path : {options.dump, options.report}) {
    if (!path.empty()) check_output(path, options.overwrite);
  }
  const Subjects subjects = open_subjects(options, NeedsEngine);
  const TestSet set = options.games.draw();
  const std::vector<std::string> warnings = overlap_warnings(subjects, set);
  const Measurement measurement = Make(subjects);

  std::optional<AtomicFile> dump;
  if (!options.dump.empty()) dump.emplace(options.dump);
  const Tally tally = run_measurement(measurement, set, thread_count(options.games.threads),
                                      dump ? &dump->file() : nullptr);
  if (dump) dump->finish();

  std::vector<std::string> notes = {fmt::format(
      "{} positions from {} games.", with_commas(set.positions()), with_commas(set.games.size()))};
  if (options.json) {
    Json json = results_json(measurement, tally);
    json.update({{"games", set.games.size()}, {"skipped", set.skipped}, {"warnings", warnings}});
    if (subjects.engine) json["engine"] = subjects.engine->description();
    print_json(json);
  } else {
    print(fmt::format("{}: {}\n{}", measurement.title, notes[0], results_text(measurement, tally)));
  }
  if (options.report.empty()) return;
  notes.push_back(measurement.method);
  for (const std::string& warning : warnings) notes.push_back("Warning: " + warning + ".");
  write_file_atomically(options.report, results_html(measurement, tally, notes));
}

}  // namespace

void add_eval_commands(CLI::App& app) {
  CLI::App& eval =
      *app.add_subcommand("eval", "Measure models on real games")->require_subcommand(1);
  add_command(eval, "moves", "How well it predicts the move that was played", add_moves_flags,
              run<measure_moves>);
  add_command(eval, "strength", "Its errors against the humans' (needs Stockfish)",
              add_strength_flags, run<measure_strength, true>);
  add_command(eval, "time", "How well it predicts think times", add_common_flags,
              run<measure_time>);
  add_command(eval, "result", "How well it predicts the result", add_result_flags,
              run<measure_result>);
}

}  // namespace hunch

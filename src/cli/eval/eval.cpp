#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/games_flags.h"
#include "cli/common/output.h"
#include "eval/any_model.h"
#include "eval/measures/measurements.h"
#include "eval/results.h"
#include "eval/runner.h"
#include "util/os/system.h"
#include "util/progress.h"

namespace hunch {
namespace {

struct EvalFlags {
  PositionChoice games;
  std::vector<std::string> models;
  PredictorOptions predictor;
  std::string result;
  EngineSettings engine;
  bool stockfish = false;
  int plays = 8;
  bool bare_fen = false;
  int puzzles = 0;
  int elo = kDefaultElo;
  std::vector<int> told_elos;
  Pretence pretence;
  fs::path dump;
  fs::path report;
  bool overwrite = false;
  bool json = false;
};

void add_model_and_output_flags(CLI::App& command, EvalFlags& options) {
  command
      .add_option("--model", options.models,
                  "A model, or exec:COMMAND for an outside program. Repeat it to compare")
      ->allow_extra_args(false);
  add_precision_flag(command, options.predictor);
  command
      .add_option("--result", options.result,
                  "What a Chess GPT is told (default: win). 'true' leaks each game's real result")
      ->transform(one_of({"win", "draw", "loss", "true"}));
  command.add_option("--dump", options.dump,
                     "Write a row for each position and model, as JSON Lines or to a .csv file");
  command.add_option("--report", options.report, "Write a page of charts");
  add_overwrite_flag(command, options.overwrite);
  add_json_flag(command, options.json);
}

void add_common_flags(CLI::App& command, EvalFlags& options) {
  add_position_flags(command, options.games);
  add_model_and_output_flags(command, options);
  add_ratings_flag(
      command, options.told_elos,
      "Tell each model this rating for both players, or each of several, as in 1100,1500,1900");
}

void add_puzzle_flags(CLI::App& command, EvalFlags& options) {
  add_puzzle_choice_flags(command, options.games, options.puzzles);
  command.add_option("--elo", options.elo, "The rating that a human model plays at")
      ->check(within({0, kHighestRating}))
      ->capture_default_str();
  command.add_option("--band-width", options.games.sample.band_width, "Of the rating bands")
      ->check(within({1, kHighestRating}));
  add_model_and_output_flags(command, options);
}

void add_result_flags(CLI::App& command, EvalFlags& options) {
  add_common_flags(command, options);
  command.add_flag("--hide-clocks", options.pretence.hides_clocks, "Show the models no clocks");
  command.add_flag("--hide-time-control", options.pretence.hides_time_control,
                   "Nor the time control");
  command.add_flag("--stockfish", options.stockfish, "Also measure Stockfish, as a baseline")
      ->group("Engine");
  add_settings_flags(command, options.engine, "Engine");
}

void add_strength_flags(CLI::App& command, EvalFlags& options) {
  add_result_flags(command, options);
  command
      .add_option("--plays", options.plays,
                  "How often the rating-limited Stockfish plays each position")
      ->check(within({1, 1000}))
      ->capture_default_str()
      ->group("Engine");
}

void add_moves_flags(CLI::App& command, EvalFlags& options) {
  add_strength_flags(command, options);
  command.add_flag("--bare-fen", options.bare_fen,
                   "Also measure each model without the game's history");
}

Subjects open_subjects(const EvalFlags& options, bool needs_engine) {
  Subjects subjects{{},
                    {},
                    options.stockfish,
                    options.plays,
                    options.bare_fen,
                    {options.games.sample.band_width}};
  PredictorOptions chosen = options.predictor;
  if (!options.result.empty() && options.result != "true")
    chosen.result =
        static_cast<OwnResult>(index_of_name("result", options.result, kOwnResultNames));
  const std::vector<std::string> usual = {std::string(kDefaultModel)};
  for (const std::string& name : options.models.empty() ? usual : options.models) {
    const std::shared_ptr<const Predictor> model = open_any_predictor({name, chosen});
    Pretence pretence = options.pretence;
    if (options.told_elos.empty()) subjects.models.push_back(with_pretence(model, pretence));
    for (const int elo : options.told_elos) {
      pretence.elo = elo;
      subjects.models.push_back(with_pretence(model, pretence));
    }
  }
  if (needs_engine || options.stockfish)
    subjects.engine = std::make_unique<EnginePool>(options.engine);
  return subjects;
}

std::vector<std::string> overlap_warnings(const Subjects& subjects, const TestSet& set,
                                          std::string_view what) {
  std::vector<std::string> warnings;
  for (const auto& model : subjects.models) {
    const double share = training_overlap(*model, set);
    if (share == 0) continue;
    warnings.push_back(fmt::format("about {:.0f}% of these {} are in the training data of {}",
                                   100 * share, what, model->name()));
    note("warning: " + warnings.back());
  }
  return warnings;
}

/// Puts each game's result into its moments' context, and warns of the models that this favours.
Measurement with_true_results(Measurement measurement, const Subjects& subjects,
                              std::vector<std::string>& warnings) {
  measurement.ask = [ask = measurement.ask](const Moment& moment) {
    std::vector<Need> needs = ask(moment);
    for (Need& need : needs) need.context.result = moment.record.own_result(moment.ply);
    return needs;
  };
  for (const auto& model : subjects.models) {
    if (!model->reads_result()) continue;
    warnings.push_back(fmt::format(
        "{} is told each game's true result, which leaks the future: its figures cannot be "
        "compared with those of other models",
        model->name()));
    note("warning: " + warnings.back());
  }
  return measurement;
}

/// Each is null unless it was asked for.
struct EvalFiles {
  explicit EvalFiles(const EvalFlags& options)
      : outputs(options.overwrite, joined(options.games.inputs, options.models)),
        dump(outputs.claim_if_given(options.dump)),
        report(outputs.claim_if_given(options.report)) {}

  OutputFiles outputs;
  AtomicFile* dump;
  AtomicFile* report;
};

void measure(const Measurement& plain, const Subjects& subjects, const TestSet& set,
             const EvalFlags& options, const EvalFiles& files) {
  std::vector<std::string> warnings = overlap_warnings(subjects, set, plain.units);
  const Measurement measurement =
      options.result == "true" ? with_true_results(plain, subjects, warnings) : plain;
  RowWriter rows(row_format_for(options.dump),
                 [&](std::string_view text) { files.dump->file().write(text); });
  const Tally tally = run_measurement(measurement, set, thread_count(options.games.threads),
                                      files.dump == nullptr ? nullptr : &rows);
  if (files.dump != nullptr) files.dump->finish();

  const bool puzzles = measurement.counted == "puzzles";
  std::vector<std::string> notes = {
      fmt::format("{} {}.", with_commas(set.games.size()), measurement.units)};
  if (!puzzles)
    notes[0] = fmt::format("{} positions from {}", with_commas(set.positions()), notes[0]);
  if (options.json) {
    Json json = results_json(measurement, tally);
    if (puzzles) json["accuracy"] = Json(json["all"]["accuracy"]);
    json.update(
        {{measurement.units, set.games.size()}, {"skipped", set.skipped}, {"warnings", warnings}});
    if (!options.result.empty()) json["result_told"] = options.result;
    if (subjects.engine) json["engine"] = subjects.engine->description();
    print_json(json);
  } else {
    print(fmt::format("{}: {}\n{}", measurement.title, notes[0], results_text(measurement, tally)));
  }
  if (files.report == nullptr) return;
  notes.push_back(measurement.method);
  for (const std::string& warning : warnings) notes.push_back("Warning: " + warning + ".");
  files.report->finish_with(results_html(measurement, tally, notes));
}

template <Measurement (*Make)(const Subjects&), bool NeedsEngine = false>
void run(const EvalFlags& options) {
  const EvalFiles files(options);
  const Subjects subjects = open_subjects(options, NeedsEngine);
  const TestSet set = options.games.draw();
  set.require_games("this measurement");
  measure(Make(subjects), subjects, set, options, files);
}

void run_moves(const EvalFlags& options) {
  const EvalFiles files(options);
  const Subjects subjects = open_subjects(options, false);
  const TestSet set = options.games.draw();
  if (options.stockfish) set.require_games("--stockfish");
  measure(measure_moves_or_labels(subjects, set), subjects, set, options, files);
}

void run_puzzles(const EvalFlags& options) {
  const EvalFiles files(options);
  const Subjects subjects = open_subjects(options, false);
  const TestSet set = draw_puzzles(options.games, options.puzzles);
  measure(measure_puzzles(subjects, set, options.elo), subjects, set, options, files);
}

}  // namespace

void add_eval_commands(CLI::App& app) {
  CLI::App& eval =
      *app.add_subcommand("eval", "Measure models on games, labels, puzzles and in play")
           ->require_subcommand(1);
  add_command<EvalFlags>(eval, "moves", "How well it predicts the played move, or a label",
                         add_moves_flags, run_moves);
  add_command<EvalFlags>(eval, "strength", "Its errors against the humans' (needs Stockfish)",
                         add_strength_flags, run<measure_strength, true>);
  add_command<EvalFlags>(eval, "time", "How well it predicts think times", add_common_flags,
                         run<measure_time>);
  add_command<EvalFlags>(eval, "result", "How well it predicts the result", add_result_flags,
                         run<measure_result>);
  add_command<EvalFlags>(eval, "puzzles", "How many puzzles it solves", add_puzzle_flags,
                         run_puzzles);
  add_difficulty_measurement(eval);
  add_games_measurement(eval);
  add_match_command(eval);
}

}  // namespace hunch

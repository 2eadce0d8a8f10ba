#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/output.h"
#include "eval/any_model.h"
#include "eval/games/whole_games.h"
#include "eval/results.h"
#include "util/os/system.h"
#include "util/progress.h"

namespace hunch {
namespace {

struct WholeGamesFlags {
  RealGamesChoice games;
  std::string time_control;
  std::vector<std::string> models;
  PredictorOptions predictor;
  Sampling sampling = {.loses_on_time = true};
  fs::path pgn;
  fs::path report;
  bool overwrite = false;
  bool json = false;
};

void add_flags(CLI::App& command, WholeGamesFlags& options) {
  RealGamesChoice& games = options.games;
  command.add_option("files", games.inputs, "People's games: datasets, or files of them")
      ->required();
  command.add_option("--part", games.part, "Of a dataset: all, train or validation")
      ->capture_default_str();
  command.add_option("--model", options.models, "Repeat it to compare")->allow_extra_args(false);
  add_precision_flag(command, options.predictor);
  add_ratings_flag(
      command, games.ratings,
      "Take the games within 100 points of each, as in 1100,1500 (default: each band)");
  command.add_option("--time-control", options.time_control, "Take only these games, as in 300+0");
  command.add_option("--games", games.games, "The most for each rating")
      ->check(within({1, 1e6}))
      ->capture_default_str();
  add_temperature_flag(command, options.sampling);
  command.add_flag("--lose-on-time,!--no-lose-on-time", options.sampling.loses_on_time,
                   "Let the model run out of time, as it does in the page (the default)");
  command.add_option("--seed", games.seed, "Of the draw and the play; default: 0")
      ->check(within({}));
  command.add_option("--pgn", options.pgn, "Write the models' games");
  command.add_option("--report", options.report, "Write a page of charts");
  add_threads_flag(command, games.threads);
  add_overwrite_flag(command, options.overwrite);
  add_json_flag(command, options.json);
  add_settings_flags(command, games.filter, "Filters");
}

void run(const WholeGamesFlags& options) {
  OutputFiles outputs(options.overwrite, joined(options.games.inputs, options.models));
  AtomicFile* pgn = outputs.claim_if_given(options.pgn);
  AtomicFile* page = outputs.claim_if_given(options.report);
  std::vector<std::unique_ptr<Predictor>> models;
  const std::vector<std::string> usual = {std::string(kDefaultModel)};
  for (const std::string& name : options.models.empty() ? usual : options.models)
    models.push_back(open_any_predictor({name, options.predictor}));

  RealGamesChoice choice = options.games;
  if (!options.time_control.empty())
    choice.time_control = TimeControl::parse_or_fail(options.time_control);
  const std::vector<GameGroup> groups = draw_real_games(choice);
  for (const GameGroup& group : groups) {
    if (group.games.empty() && !choice.ratings.empty())
      note(fmt::format("warning: no game is near the rating {}", group.name));
  }
  const auto [measurement, tally, played] = compare_whole_games(
      models, groups, options.sampling, choice.seed, thread_count(choice.threads));

  if (pgn != nullptr) {
    for (const GameRecord& game : played) pgn->file().write(write_pgn(game) + '\n');
    pgn->finish();
  }
  if (page != nullptr)
    page->finish_with(results_html(measurement, tally, {&measurement.method, 1}));
  if (options.json) {
    print_json(results_json(measurement, tally));
  } else {
    print(fmt::format("{}. {}\n{}", measurement.title, measurement.method,
                      results_text(measurement, tally)));
  }
}

}  // namespace

void add_games_measurement(CLI::App& eval) {
  add_command<WholeGamesFlags>(eval, "games", "Play whole games, and set them beside people's",
                               add_flags, run);
}

}  // namespace hunch

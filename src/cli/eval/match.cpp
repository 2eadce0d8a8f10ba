#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/output.h"
#include "eval/any_model.h"
#include "eval/matches/match_results.h"
#include "eval/matches/openings.h"
#include "util/os/system.h"
#include "util/progress.h"

namespace hunch {
namespace {

struct MatchFlags {
  ModelChoice model;
  std::string name;
  std::string opponent = "stockfish";
  int elo = kDefaultElo;
  std::optional<int> opponent_elo;
  std::vector<std::string> levels;
  int games = 100;
  fs::path openings;
  std::vector<std::string> endings;
  Sampling sampling;
  Sampling opponent_sampling;
  int seed = 0;
  int threads = 0;
  EngineSettings engine{.engine = {}, .nodes = 20'000, .cache = "none"};
  fs::path pgn;
  fs::path report;
  bool overwrite = false;
  bool json = false;
};

void add_flags(CLI::App& command, MatchFlags& options) {
  add_model_flags(command, options.model);
  command.add_option("--name", options.name,
                     "What the games and the report call the model (default: its own name and "
                     "identity)");
  command
      .add_option("--opponent", options.opponent,
                  "A model, 'random', or 'stockfish', which --engine can replace")
      ->capture_default_str();
  command
      .add_option("--levels", options.levels,
                  "The engine's UCI_Elo levels, of which one may be 'lowest', or 'full' (default: "
                  "three from its lowest up; full in endings)")
      ->delimiter(',');
  command.add_option("--games", options.games, "Against each level")
      ->check(within({1, 1e7}))
      ->capture_default_str();
  auto* openings =
      command.add_option("--openings", options.openings,
                         "An EPD or PGN file (default: eight plies by the human model)");
  command
      .add_option("--endings", options.endings,
                  "Instead, have the first side in random positions of these, as in KQK,KRK")
      ->delimiter(',')
      ->excludes(openings);
  command.add_option("--elo", options.elo, "The rating that a human model plays at")
      ->check(within({0, kHighestRating}))
      ->capture_default_str();
  command
      .add_option("--opponent-elo", options.opponent_elo,
                  "The same for the opponent (default: --elo), or the engine's one level")
      ->check(within({0, kHighestRating}))
      ->excludes("--levels");
  add_temperature_flag(command, options.sampling);
  command
      .add_option("--opponent-temperature", options.opponent_sampling.temperature,
                  "The same for the opponent")
      ->check(within({0, 100}));
  command.add_option("--seed", options.seed, "Of the openings and the sampling; default: 0")
      ->check(within({}));
  command.add_option("--pgn", options.pgn, "Write the games");
  command.add_option("--report", options.report, "Write a page with a chart");
  add_threads_flag(command, options.threads);
  add_overwrite_flag(command, options.overwrite);
  add_json_flag(command, options.json);
  add_settings_flags(command, options.engine, "Engine");
  command.remove_option(command.get_option("--cache"));
}

std::vector<std::optional<int>> engine_levels(const MatchFlags& options, const EnginePool& engine) {
  constexpr int kUsualStep = 350;
  std::vector<std::string> names = options.levels;
  if (options.opponent_elo) names = {std::to_string(*options.opponent_elo)};
  if (names.empty() ? !options.endings.empty() || !engine.can_limit_strength()
                    : names == std::vector<std::string>{"full"}) {
    return {std::nullopt};
  }
  const auto [lowest, highest] = engine.elo_range();
  const int step = std::min(kUsualStep, (highest - lowest) / 2);
  if (names.empty()) return {lowest, lowest + step, lowest + 2 * step};
  std::vector<std::optional<int>> levels;
  for (const std::string& name : names) {
    const auto level = name == "lowest" ? lowest : parse_number<int>(name);
    if (!level || *level < lowest || *level > highest) {
      fail("{} is not a level of {}: its UCI_Elo goes from {} to {}, and 'full' stands alone",
           quote(name), engine.description(), lowest, highest);
    }
    levels.push_back(level);
  }
  return levels;
}

MatchPlan plan_match(const MatchFlags& options) {
  MatchPlan plan{
      {}, options.games, static_cast<uint64_t>(options.seed), thread_count(options.threads)};
  const bool endings = !options.endings.empty();
  const int wanted = endings ? options.games : (options.games + 1) / 2;
  plan.openings = endings                    ? ending_openings(options.endings, wanted, plan.seed)
                  : options.openings.empty() ? human_openings(wanted, plan.seed)
                                             : read_openings(options.openings, wanted, plan.seed);
  if (std::ssize(plan.openings.games) < wanted) {
    note(fmt::format(
        "warning: there are only {} openings, so games may repeat and the interval be too narrow",
        plan.openings.games.size()));
  }
  return plan;
}

/// A word of letters alone that names no file must be one of the known opponents.
void check_opponent(const std::string& opponent) {
  constexpr std::array<std::string_view, 4> kNames = {kDefaultModel, kStrongModel, "random",
                                                      "stockfish"};
  if (std::ranges::all_of(opponent, is_letter) && !fs::exists(opponent))
    index_of_name("opponent", opponent, kNames);
}

void run(const MatchFlags& options) {
  OutputFiles outputs(options.overwrite, {options.openings, options.model.model, options.opponent});
  AtomicFile* pgn = outputs.claim_if_given(options.pgn);
  AtomicFile* page = outputs.claim_if_given(options.report);
  check_opponent(options.opponent);
  const bool against_engine = equals_ignoring_case(options.opponent, "stockfish");
  if (!against_engine && (!options.levels.empty() || !options.engine.engine.empty())) {
    throw CLI::ValidationError("--levels and --engine are for --opponent stockfish");
  }
  const int their_elo = options.opponent_elo.value_or(options.elo);
  const auto model = open_any_predictor(options.model);
  std::unique_ptr<Predictor> other;
  std::optional<EnginePool> engine;
  std::vector<Contestant> opponents;
  if (against_engine) {
    engine.emplace(options.engine);
    for (const auto level : engine_levels(options, *engine))
      opponents.push_back(engine_contestant(*engine, level));
  } else if (equals_ignoring_case(options.opponent, "random")) {
    opponents.push_back(random_contestant());
  } else {
    other = open_any_predictor({options.opponent, options.model.options});
    opponents.push_back(
        model_contestant(*other, {their_elo, options.elo}, options.opponent_sampling));
  }
  Contestant player = model_contestant(*model, {options.elo, their_elo}, options.sampling);
  if (other && other->name() == model->name()) {
    player.name += fmt::format(" at {}", options.elo);
    opponents[0].name += fmt::format(" at {}", their_elo);
  }
  if (!options.name.empty()) player.name = options.name;

  const MatchPlan plan = plan_match(options);
  std::vector<MatchResult> results;
  results.reserve(opponents.size());
  for (const Contestant& opponent : opponents) {
    results.push_back(play_match(player, opponent, plan, [&](std::string_view game) {
      if (pgn != nullptr) pgn->file().write(game);
    }));
  }
  if (pgn != nullptr) pgn->finish();

  const MatchReport report{player, plan, results};
  if (page != nullptr) page->finish_with(match_html(report));
  Json json = match_json(report);
  if (engine) json["engine"] = engine->description();
  print(options.json ? to_text(json) + '\n' : match_text(report));
}

}  // namespace

void add_match_command(CLI::App& eval) {
  add_command<MatchFlags>(eval, "match", "Play games, and fit an Elo", add_flags, run);
}

}  // namespace hunch

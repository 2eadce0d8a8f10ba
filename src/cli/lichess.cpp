#include <iostream>

#include "bot/bot.h"
#include "cli/commands.h"
#include "cli/common/flags.h"
#include "util/os/system.h"
#include "util/toml.h"

namespace hunch {
namespace {

struct LichessFlags {
  ModelChoice model;
  Sampling sampling;
  std::optional<uint64_t> seed;
  fs::path token_file;
  std::string url{kLichessUrl};
  fs::path config;
  std::vector<std::string> assignments;
  std::optional<int> elo;
  bool mirror = false;
  bool upgrade = false;
};

void add_flags(CLI::App& command, LichessFlags& options) {
  command.add_option("--token-file", options.token_file,
                     "Holds the token (default: LICHESS_TOKEN)");
  command.add_option("--config", options.config, "A TOML file: challenges, conduct, matchmaking");
  command.add_option("--set", options.assignments, "Change a setting, as in concurrency=4")
      ->type_name("KEY=VALUE");
  add_model_flags(command, options.model);
  auto* elo = command.add_option("--elo", options.elo, "The rating to play like (default: 1500)")
                  ->check(within({0, kHighestRating}));
  command
      .add_flag("--mirror", options.mirror,
                "Play like each opponent's rating, and by default only casual games")
      ->excludes(elo);
  add_sampling_flags(command, options.sampling, options.seed);
  add_lichess_url_flag(command, "--url", options.url);
  command.add_flag("--upgrade", options.upgrade,
                   "First make the account a bot account, after asking. This cannot be undone");
}

BotConfig read_config(const LichessFlags& options) {
  Json table = options.config.empty() ? Json::object() : read_toml(options.config);
  for (const std::string& assignment : options.assignments) apply_assignment(table, assignment);
  BotConfig config;
  read_settings(table, config);
  if (options.elo || options.mirror) config.play.mirror = options.mirror;
  config.play.elo = options.elo.value_or(config.play.elo);
  config.check();
  return config;
}

void run(const LichessFlags& options) {
  const std::string token = read_token(options.token_file);
  const BotConfig config = read_config(options);
  const auto predictor = open_predictor(options.model);
  Lichess lichess(options.url, token, config.connection);
  const Account account = check_account(lichess, token);
  if (!account.is_bot && !options.upgrade) {
    fail(
        "{} is not a bot account. If it has played no game, --upgrade makes it one, which cannot "
        "be undone",
        account.name);
  }
  // Found out now, rather than after the first game.
  create_folder(config.games_folder);
  OutputFiles(true).claim(fs::path(config.games_folder) / fmt::format(".trial-{:x}", fresh_seed()));
  if (!account.is_bot) upgrade_account(lichess, account, std::cin);
  run_bot(lichess, account, config, *predictor, options.sampling, options.seed);
}

}  // namespace

void add_lichess_command(CLI::App& app) {
  add_command<LichessFlags>(app, "lichess", "Play on Lichess as a bot", add_flags, run);
}

}  // namespace hunch

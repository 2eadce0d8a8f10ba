#include "net/download.h"

#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/output.h"
#include "data/store/builder.h"
#include "net/lichess.h"
#include "net/lichess_export.h"
#include "util/os/system.h"
#include "util/stopwatch.h"

namespace hunch {
namespace {

constexpr std::string_view kDatabaseUrl = "https://database.lichess.org";

struct DownloadFlags {
  std::string what;
  std::string user;
  std::string url;
  fs::path dataset;
  BuildOptions build{.filter = {}, .split = {}, .threads = 0};
  RetrySettings retry;
  bool json = false;
};

void add_flags(CLI::App& command, DownloadFlags& options) {
  auto* what =
      command.add_option("what", options.what, "A month, as in 2026-07, or puzzles, or evals");
  command.add_option("--user", options.user, "One player's games with clocks, newest first")
      ->excludes(what);
  command.add_option("--games", options.build.most_games, "Stop once this many have been kept")
      ->check(within({1, 1e15}));
  command.add_option("-o,--output", options.dataset, "The dataset's folder (default: data/WHAT)");
  command.add_flag("--overwrite", options.build.overwrite,
                   "Replace a dataset that is already there");
  command.add_option("--url", options.url,
                     fmt::format("The server (default: $HUNCH_DATABASE_URL or {}; with --user, "
                                 "$HUNCH_LICHESS_URL or {})",
                                 kDatabaseUrl, kLichessUrl));
  add_threads_flag(command, options.build.threads);
  add_json_flag(command, options.json);
  add_settings_flags(command, options.retry, "Connection");
  add_settings_flags(command, options.build.split, "Validation");
  add_settings_flags(command, options.build.filter, "Filters");
}

std::string server(const DownloadFlags& options, const char* variable, std::string_view usual) {
  const std::string url = options.url.empty() ? environment_variable(variable) : options.url;
  return server_address(url.empty() ? std::string(usual) : url);
}

struct Source {
  std::string name;
  std::unique_ptr<Resource> resource;
  std::function<std::string()> missing;
};

Source player_source(const DownloadFlags& options) {
  if (!is_user_name(options.user)) fail("{} is not a Lichess user name", quote(options.user));
  const std::string token(trim(environment_variable("LICHESS_TOKEN")));
  if (percent_encode(token) != token) fail("LICHESS_TOKEN holds characters that no token has");
  const std::string url = server(options, "HUNCH_LICHESS_URL", kLichessUrl);
  return {fmt::format("lichess_{}.pgn", options.user),
          lichess_games(url + "/api/games/user/" + options.user, token),
          [url, &options] { return why_no_games(url, options.user); }};
}

Source database_source(const DownloadFlags& options) {
  const std::string what = to_lower(options.what);
  const std::string url = server(options, "HUNCH_DATABASE_URL", kDatabaseUrl);
  if (what.starts_with("puzzle") || what.starts_with("eval")) {
    const std::string name =
        what.starts_with("eval") ? "lichess_db_eval.jsonl.zst" : "lichess_db_puzzle.csv.zst";
    return {name, remote_file(url + "/" + name), [name] { return "the server has no " + name; }};
  }
  const bool shaped =
      what.size() == 7 && what[4] == '-' && std::ranges::count_if(what, is_digit) == 6;
  if (!shaped || what.substr(5) < "01" || what.substr(5) > "12")
    fail("{} is not a month such as 2026-07, nor 'puzzles' or 'evals'", quote(options.what));
  const std::string name = fmt::format("lichess_db_standard_rated_{}.pgn.zst", what);
  return {name, remote_file(url + "/standard/" + name), [what] {
            return fmt::format(
                "the database has no month {}: it starts with 2013-01, and a month appears "
                "some days after its end",
                what);
          }};
}

void run(const DownloadFlags& options) {
  if (options.what.empty() && options.user.empty())
    throw CLI::RequiredError("A month, puzzles, evals or --user");
  Source source = options.user.empty() ? database_source(options) : player_source(options);
  const fs::path folder = options.dataset.empty()
                              ? fs::path("data") / to_lower(options.what + options.user)
                              : options.dataset;
  BuildOptions settings = options.build;
  settings.threads = thread_count(settings.threads);
  const Stopwatch stopwatch;
  catch_interrupts();

  Download download(std::move(source.resource), options.retry, source.missing);
  const BuildReport built = build_from_stream({.name = source.name,
                                               .open = [&] { return download.bytes(); },
                                               .share = [&] { return download.share(); },
                                               .failure = [&] { return download.failure(); }},
                                              folder, settings);
  if (!download.failure().empty() && built.games != settings.most_games) {
    fail("{}. The {} games that had come are kept as a dataset in {}", download.failure(),
         with_commas(built.games), folder.string());
  }
  Json report = {{"dataset", folder.string()},     {"games", built.games},
                 {"positions", built.positions},   {"labels", built.labels},
                 {"bytes", built.bytes},           {"downloaded_bytes", download.bytes_read()},
                 {"seconds", stopwatch.seconds()}, {"skipped", built.import.skipped}};
  if (options.json)
    report.update({{"problems", built.import.problems}, {"cut_off", built.import.cut_off}});
  print_report(report, options.json);
}

}  // namespace

void add_download_command(CLI::App& data) {
  add_command<DownloadFlags>(data, "download",
                             "Stream games, puzzles or evaluations from Lichess into a dataset",
                             add_flags, run);
}

}  // namespace hunch

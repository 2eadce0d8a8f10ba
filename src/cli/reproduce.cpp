#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/output.h"
#include "cli/program.h"
#include "sweep/reproduction/reproduction.h"

namespace hunch {
namespace {

struct ReproduceFlags {
  ReproductionRequest request;
  std::string device;
  bool json = false;
};

void add_flags(CLI::App& command, ReproduceFlags& options) {
  ReproductionRequest& request = options.request;
  command
      .add_option("name", request.recipe,
                  "chess-gpt, scaling-laws, recurrent, athena, chessbook, or a recipe in TOML")
      ->required();
  command.add_option("-o,--output", request.folder, "Its folder; finished steps are not repeated")
      ->required();
  command.add_option("--scale", request.scale, "small for two cores, or full as published")
      ->transform(one_of({"small", "full"}))
      ->capture_default_str();
  command.add_option("--data", request.data, "Files or folders of games (default: a download)");
  command.add_option("--puzzles", request.puzzles, "To measure on (default: a download)");
  command.add_option("--engine", request.engine,
                     "A UCI engine in place of the installed Stockfish");
  command.add_option("--set", request.assignments, "Change one of the recipe's values")
      ->type_name("NAME=VALUE");
  command.add_flag("--trial", request.trial, "Only a few steps of each run, to see that all works");
  command.add_flag("--dry-run", request.dry_run, "Give the cost and the steps, and do nothing");
  command.add_option("--device", options.device, "cpu (the default), cuda or cuda:N");
  add_threads_flag(command, request.threads);
  add_json_flag(command, options.json);
}

/// Thrown once a command is read, to keep it from being run.
class WellWritten : public std::exception {};

CLI::App& command_named(CLI::App& app, const std::vector<std::string>& words) {
  CLI::App* command = &app;
  for (const std::string& word : words) {
    CLI::App* inner = command->get_subcommand_no_throw(word);
    if (inner == nullptr) break;
    command = inner;
  }
  return *command;
}

/// In this process, so that killing it leaves no step behind.
void carry_out(std::vector<std::string> words, const ReproduceFlags& options, bool only_parse) {
  CLI::App app;
  add_all_commands(app);
  CLI::App& command = command_named(app, words);
  if (only_parse) app.parse_complete_callback([] { throw WellWritten(); });
  const auto pass_on = [&](const std::string& flag, const std::string& value) {
    if (command.get_option_no_throw(flag) != nullptr && std::ranges::count(words, flag) == 0)
      words.insert(words.end(), {flag, value});
  };
  if (options.request.threads > 0) pass_on("--threads", std::to_string(options.request.threads));
  // The cost can be asked for on a machine that lacks the device.
  if (!options.device.empty() && !options.request.dry_run) pass_on("--device", options.device);
  words.emplace_back("--json");
  std::ranges::reverse(words);
  try {
    app.parse(words);
  } catch (const WellWritten&) {
    return;
  } catch (const CLI::ParseError& error) {
    fail("{}", usage_message(app, error));
  }
}

std::string outcome_in_words(const Json& report) {
  std::string text;
  const auto of = [](const Json& item, const char* key) { return item[key].get<std::string>(); };
  if (!report.contains("claims")) {
    for (const Json& step : report["steps"])
      text += fmt::format("{} ({}): hunch {}\n", of(step, "name"), of(step, "status"),
                          of(step, "command"));
    return text;
  }
  for (const Json& claim : report["claims"]) {
    text += fmt::format("{}\n  {}\n", of(claim, "claim"), of(claim, "verdict_in_words"));
    if (!claim["ours"].is_null()) text += fmt::format("  ours: {}\n", of(claim, "ours_in_words"));
    if (!of(claim, "theirs").empty()) text += fmt::format("  theirs: {}\n", of(claim, "theirs"));
  }
  return text + fmt::format("The report is {}\n", of(report, "report"));
}

void run(const ReproduceFlags& options) {
  const Commands commands = {.check = [&](const auto& words) { carry_out(words, options, true); },
                             .run =
                                 [&](const auto& words) {
                                   const CapturedOutput output;
                                   carry_out(words, options, false);
                                   return parse_json(output.text());
                                 }};
  const Json report = reproduce(options.request, commands);
  print(options.json ? to_text(report) + '\n' : outcome_in_words(report));
}

}  // namespace

void add_reproduce_command(CLI::App& app) {
  add_command<ReproduceFlags>(app, "reproduce",
                              "Train a published system, and test what its authors found",
                              add_flags, run);
}

}  // namespace hunch

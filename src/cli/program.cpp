#include "cli/program.h"

#include <algorithm>

#include "cli/commands.h"
#include "util/text.h"

namespace hunch {
namespace {

/// CLI11 would read 0800 or 010 as octal, and would drop the comma of 1000,1500 or 1,5.
void read_decimals(CLI::App& command) {
  const auto unpadded = [](std::string text) {
    while (text.size() > 1 && text[0] == '0' && is_digit(text[1])) text.erase(0, 1);
    return text;
  };
  const auto one_number = [](const std::string& text) -> std::string {
    const size_t comma = text.find(',');
    if (comma == std::string::npos) return "";
    bool grouped = comma > 0 && comma <= 3 && (text.size() - comma) % 4 == 0;
    for (size_t at = comma; at < text.size(); ++at)
      grouped &= (text[at] == ',') == ((at - comma) % 4 == 0);
    return grouped ? "" : quote(text) + " is not one number";
  };
  for (CLI::Option* option : command.get_options()) {
    const std::string type = option->get_type_name();
    if (type.starts_with("INT") || type.starts_with("UINT")) option->transform(unpadded);
    if (type.starts_with("INT") || type.starts_with("UINT") || type.starts_with("FLOAT"))
      option->check(one_number);
  }
  for (CLI::App* subcommand : command.get_subcommands({})) read_decimals(*subcommand);
}

}  // namespace

void add_all_commands(CLI::App& app) {
  app.name("hunch");
  app.description("Chess transformers that play without search. With no command, a UCI engine.");
  app.set_version_flag("--version", "hunch " HUNCH_VERSION);
  app.require_subcommand(0, 1);
  for (const auto add :
       {add_serve_command, add_play_command, add_review_command, add_predict_command,
        add_difficulty_command, add_uci_command, add_lichess_command, add_data_commands,
        add_train_command, add_sweep_command, add_reproduce_command, add_report_command,
        add_eval_commands, add_model_commands, add_bench_command, add_perft_command,
        add_completions_command}) {
    add(app);
  }
  read_decimals(app);
}

std::string usage_message(const CLI::App& app, const CLI::ParseError& error) {
  const CLI::App* command = &app;
  std::string path = "hunch";
  while (!command->get_subcommands().empty()) {
    command = command->get_subcommands().front();
    path += " " + command->get_name();
  }
  std::string message = error.what();
  if (const auto extra = app.remaining(true); !extra.empty()) {
    const bool flag = extra[0].starts_with('-');
    std::vector<std::string> known;
    for (const CLI::Option* option : command->get_options()) {
      if (!flag) break;
      for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
    }
    // Of two that are as near, it is the less likely to have been meant.
    std::ranges::stable_partition(known, [](const std::string& name) { return name != "--help"; });
    for (const CLI::App* subcommand : command->get_subcommands({})) {
      if (!flag) known.push_back(subcommand->get_name());
    }
    const std::string word = extra[0].substr(0, extra[0].find('='));
    const std::vector<std::string_view> names(known.begin(), known.end());
    message = known.empty() ? "unexpected argument " + quote(extra[0])
                            : "unknown " + std::string(flag ? "flag " : "command ") + quote(word) +
                                  "; " + suggest(word, names);
  }
  return message + "\nSee `" + path + " --help`.";
}

}  // namespace hunch

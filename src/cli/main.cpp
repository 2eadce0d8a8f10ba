#include <algorithm>
#include <iostream>
#include <sstream>

#include "cli/commands.h"
#include "cli/common/output.h"
#include "encodings/icu_decoder.h"
#include "encodings/utf8_only.h"
#include "train/cluster.h"
#include "util/os/system.h"
#include "util/progress.h"
#include "util/text.h"
#include "util/unicode.h"

namespace hunch {
namespace {

constexpr int kFailure = 1;
constexpr int kWrongUsage = 2;

/// Names the first word that was not understood, which CLI11 would mention last or not at all.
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
  return "hunch: " + message + "\nSee `" + path + " --help`.";
}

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

/// Last first, as CLI11 wants them. `help data build` stands for `data build --help`.
std::vector<std::string> words_to_parse() {
  std::vector<std::string> words(program_arguments().rbegin(), program_arguments().rend());
  if (!words.empty() && words.back() == "help") {
    words.pop_back();
    words.insert(words.begin(), "--help");
  }
  return words;
}

[[noreturn]] void hand_over_to_trainer(const NeedsCluster& reason) {
  const fs::path trainer = executable_path().replace_filename("hunch-train");
  if (!fs::exists(trainer)) {
    fail(
        "{}, which is not in {}; the conda package has it, and `./run build` makes it, or "
        "`pip install --no-build-isolation .` beside PyTorch",
        reason.what(), trainer.parent_path().string());
  }
  hand_over(trainer, program_arguments());
}

int run(int argc, char** argv) {
  prepare_process();
#ifdef HUNCH_HAVE_ICU
  use_text_decoder(decode_with_icu);
#else
  use_text_decoder(require_utf8);
#endif
  program_arguments().assign(argv + std::min(argc, 1), argv + argc);
  CLI::App app("Chess transformers that play without search. With no command, a UCI engine.",
               "hunch");
  app.set_version_flag("--version", "hunch " HUNCH_VERSION);
  app.require_subcommand(0, 1);
  for (const auto add :
       {add_serve_command, add_play_command, add_review_command, add_predict_command,
        add_difficulty_command, add_uci_command, add_lichess_command, add_data_commands,
        add_train_command, add_sweep_command, add_report_command, add_eval_commands,
        add_model_commands, add_bench_command, add_perft_command, add_completions_command}) {
    add(app);
  }
  read_decimals(app);
  try {
    app.parse(words_to_parse());
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    print(text.str());
    return 0;
  } catch (const CLI::ParseError& error) {
    note(usage_message(app, error));
    return kWrongUsage;
  } catch (const NeedsCluster& reason) {
    hand_over_to_trainer(reason);
  }
  if (app.get_subcommands().empty()) run_default_command();
  return 0;
}

}  // namespace
}  // namespace hunch

int main(int argc, char** argv) {
  try {
    return hunch::run(argc, argv);
  } catch (const std::bad_alloc&) {
    std::cerr << "hunch: out of memory\n";
  } catch (const std::exception& error) {
    // LibTorch puts a stack trace after the first line.
    const std::string_view message = error.what();
    std::cerr << "hunch: " << hunch::printable(message.substr(0, message.find('\n'))) << '\n';
  }
  return hunch::kFailure;
}

// `hunch completions`. The shell asks the program itself, so the scripts never go out of date.
#include <algorithm>
#include "cli/commands.h"
#include "cli/common/output.h"
#include "model/model.h"
#include "util/embedded.h"
#include "util/registry.h"

namespace hunch {
namespace {

// Where Hunch has nothing to offer, each falls back on the names of files.
const Registry<std::string_view> kScripts("shell", {{"bash", R"sh(_hunch() {
  local IFS=$'\n'
  COMPREPLY=($("$1" completions --for -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _hunch hunch
)sh"},
                                                    {"zsh", R"sh(#compdef hunch
_hunch() {
  local -a found
  found=(${(f)"$(${~words[1]} completions --for -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (($#found)); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _hunch ]]; then _hunch "$@"; else compdef _hunch hunch; fi
)sh"},
                                                    {"fish", R"sh(function __hunch_words
  set -l words (commandline -opc)
  set -l current (commandline -ct)
  $words[1] completions --for -- $words[2..] "$current" 2>/dev/null
  or __fish_complete_path "$current"
end
complete -c hunch -f -a '(__hunch_words)'
)sh"}});

std::vector<std::string> values_of(std::string_view flag) {
  std::vector<std::string> values;
  if (flag == "--precision") values.assign(kPrecisionNames.begin(), kPrecisionNames.end());
  if (flag == "--preset" || flag == "--model" || flag == "--from") {
    for (const EmbeddedFile& file : flag == "--preset" ? embedded_presets() : embedded_models())
      values.emplace_back(file.name);
  }
  return values;
}

/// What may follow `words`, which come after the program's name.
std::vector<std::string> next_words(const CLI::App& app, std::span<const std::string> words,
                                    bool wants_flag) {
  const CLI::App* command = &app;
  for (const std::string& word : words) {
    for (const CLI::App* subcommand : command->get_subcommands({})) {
      if (subcommand->get_name() == word) command = subcommand;
    }
  }
  std::vector<std::string> found;
  if (wants_flag) {
    for (const CLI::Option* option : command->get_options()) {
      if (option->get_group().empty()) continue;
      for (const std::string& name : option->get_lnames()) found.push_back("--" + name);
    }
  } else if (!words.empty() && words.back().starts_with('-')) {
    found = values_of(words.back());
  } else if (command->get_name() == "completions") {
    found.assign(kScripts.names().begin(), kScripts.names().end());
  } else {
    for (const CLI::App* subcommand : command->get_subcommands({}))
      found.push_back(subcommand->get_name());
  }
  return found;
}

struct CompletionsFlags {
  std::vector<std::string> words;
  bool complete = false;
};

void run(const CLI::App& app, const CompletionsFlags& options) {
  const std::string& last = options.words.back();
  if (!options.complete) {
    print(kScripts.at(last));
    return;
  }
  auto found = next_words(app, std::span(options.words).first(options.words.size() - 1),
                          last.starts_with('-'));
  std::erase_if(found, [&](const std::string& word) { return !word.starts_with(last); });
  if (found.empty()) fail("nothing completes {}", quote(last));
  for (const std::string& word : found) print(word + '\n');
}

}  // namespace

void add_completions_command(CLI::App& app) {
  const auto options = std::make_shared<CompletionsFlags>();
  CLI::App& command = *app.add_subcommand("completions", "Print a shell's completion script");
  command.add_option("shell", options->words, "bash, zsh or fish")->required();
  command.add_flag("--for", options->complete, "Complete the last of the words")->group("");
  command.callback([&app, options] { run(app, *options); });
}

}  // namespace hunch

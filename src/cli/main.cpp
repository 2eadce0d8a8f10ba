#include <algorithm>
#include <iostream>
#include <sstream>

#include "cli/commands.h"
#include "cli/common/output.h"
#include "cli/program.h"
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
  CLI::App app;
  add_all_commands(app);
  try {
    app.parse(words_to_parse());
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    print(text.str());
    return 0;
  } catch (const CLI::ParseError& error) {
    note("hunch: " + usage_message(app, error));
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

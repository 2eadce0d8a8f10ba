#include <iostream>

#include "cli/commands.h"
#include "cli/common/flags.h"
#include "play/player.h"
#include "uci/engine.h"
#include "util/os/system.h"
#include "util/progress.h"

namespace hunch {
namespace {

void add_flags(CLI::App& command, UciSettings& settings) {
  add_model_flags(command, settings.model);
  command.add_option("--elo", settings.elo, "The first value of UCI_Elo")
      ->check(within({kLowestElo, kHighestElo}))
      ->capture_default_str();
  add_sampling_flags(command, settings.sampling, settings.seed);
}

void run(const UciSettings& settings) {
  if (is_terminal(stdin))
    note("Hunch is waiting for UCI commands. To play, type quit and run `hunch play`.");
  run_uci(std::cin, std::cout, settings);
}

}  // namespace

void add_uci_command(CLI::App& app) {
  add_command<UciSettings>(app, "uci", "Be an engine for a chess GUI", add_flags, run);
}

void run_default_command() { run(UciSettings{}); }

}  // namespace hunch

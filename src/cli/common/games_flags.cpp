#include "cli/common/games_flags.h"

#include "cli/common/flags.h"

namespace hunch {

void add_position_flags(CLI::App& command, PositionChoice& choice) {
  command.add_option("games", choice.inputs, "Datasets, or files that `hunch data build` reads")
      ->required();
  command.add_option("--part", choice.part, "Of a dataset: all, train or validation")
      ->capture_default_str();
  add_threads_flag(command, choice.threads);
  add_settings_flags(command, choice.sample, "Sampling");
  add_settings_flags(command, choice.filter, "Filters");
}

}  // namespace hunch

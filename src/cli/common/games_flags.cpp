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

void add_puzzle_choice_flags(CLI::App& command, PositionChoice& choice, int& count) {
  command
      .add_option("files", choice.inputs,
                  "Lichess's or DeepMind's CSV, or datasets built from them")
      ->required();
  command.add_option("--part", choice.part, "Of a dataset: all, train or validation")
      ->capture_default_str();
  command.add_option("--puzzles", count, "Draw this many (default: all)")->check(within({1}));
  command.add_option("--seed", choice.sample.seed, "Of the draw")->check(within({}));
  add_threads_flag(command, choice.threads);
}

}  // namespace hunch

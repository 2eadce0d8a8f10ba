#include "cli/games_flags.h"

#include "cli/flags.h"
#include "util/system.h"

namespace hunch {

void GamesChoice::add_flags(CLI::App& command) {
  command.add_option("games", inputs, "PGN files, datasets, or test sets from `hunch data sample`")
      ->required();
  command.add_option("--part", part, "Of a dataset: all, train or validation")
      ->capture_default_str();
  add_threads_flag(command, threads);
  add_settings_flags(command, sample, "Sampling");
  add_settings_flags(command, filter, "Filters");
}

TestSet GamesChoice::draw() const {
  return draw_test_set(Inputs::resolve(inputs), Filter(filter),
                       static_cast<Part>(index_of_name("part", part, kPartNames)), sample,
                       thread_count(threads));
}

}  // namespace hunch

#include "data/labelling/endings.h"

#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/output.h"

namespace hunch {
namespace {

struct EndingsFlags {
  std::vector<std::string> endings;
  int games = 1000;
  int seed = 0;
  fs::path output;
  bool overwrite = false;
  bool json = false;
};

void add_flags(CLI::App& command, EndingsFlags& options) {
  command.add_option("endings", options.endings, "Each side's men, as in KQK or KRPKR")
      ->delimiter(',')
      ->required();
  command.add_option("--games", options.games, "For each ending; a game has 20 positions")
      ->check(within({1}))
      ->capture_default_str();
  command.add_option("--seed", options.seed, "Default: 0")->check(within({}));
  command.add_option("-o,--output", options.output, "The PGN file to write")->required();
  add_overwrite_flag(command, options.overwrite);
  add_json_flag(command, options.json);
}

void run(const EndingsFlags& options) {
  const std::vector<Material> materials(options.endings.begin(), options.endings.end());
  OutputFiles outputs(options.overwrite);
  AtomicFile& file = outputs.claim(options.output);
  Random random(options.seed);
  uint64_t positions = 0;
  for (int number = 0; number < options.games; ++number) {
    for (size_t i = 0; i < materials.size(); ++i) {
      const Game game = materials[i].random_game(random);
      positions += game.plies();
      file.file().write(write_pgn(game, {{"Event", options.endings[i]}}, Result::Unknown) + '\n');
    }
  }
  file.finish();
  print_report({{"games", options.games * materials.size()}, {"positions", positions}},
               options.json);
}

}  // namespace

void add_endings_command(CLI::App& data) {
  add_command<EndingsFlags>(data, "endings", "Make random games in given endings, to be labelled",
                            add_flags, run);
}

}  // namespace hunch

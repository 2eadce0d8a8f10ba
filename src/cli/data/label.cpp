#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/games_flags.h"
#include "cli/common/output.h"
#include "data/labelling/labeller.h"
#include "util/stopwatch.h"

namespace hunch {
namespace {

struct LabelFlags {
  PositionChoice games;
  LabelSettings labels;
  EngineSettings engine;
  fs::path output;
  bool overwrite = false;
  bool json = false;
};

void add_flags(CLI::App& command, LabelFlags& options) {
  add_position_flags(command, options.games);
  command
      .add_option("-o,--output", options.output,
                  "The labelled dataset's folder; unfinished work in it is resumed")
      ->required();
  command.add_flag("--overwrite", options.overwrite, "Replace other labels that are already there");
  add_json_flag(command, options.json);
  add_settings_flags(command, options.labels, "Labels");
  add_settings_flags(command, options.engine, "Engine");
  command.remove_option(command.get_option("--cache"));
}

void run(const LabelFlags& options) {
  const Stopwatch stopwatch;
  const LabelReport report = label_positions(options.games, options.labels, options.engine,
                                             options.output, options.overwrite);
  print_report({{"labels", report.labels},
                {"resumed", report.resumed},
                {"games", report.games},
                {"engine", report.engine},
                {"seconds", stopwatch.seconds()},
                {"skipped", report.skipped}},
               options.json);
}

}  // namespace

void add_label_command(CLI::App& data) {
  add_command<LabelFlags>(data, "label", "Label each distinct position with Stockfish", add_flags,
                          run);
}

}  // namespace hunch

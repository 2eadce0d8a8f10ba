#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/games_flags.h"
#include "cli/common/output.h"
#include "data/labelling/labeller.h"
#include "util/stopwatch.h"

namespace hunch {
namespace {

struct LabelFlags {
  LabelJob job;
  bool json = false;
};

void add_flags(CLI::App& command, LabelFlags& options) {
  LabelJob& job = options.job;
  add_position_flags(command, job.positions);
  command
      .add_option("--whole-games", job.games,
                  "Draw this many games, which are quicker to label than single positions")
      ->check(within({1, 1e9}))
      ->excludes("--positions")
      ->group("Sampling");
  command
      .add_option("-o,--output", job.folder,
                  "The labelled dataset's folder; unfinished work in it is resumed")
      ->required();
  command.add_flag("--overwrite", job.overwrite, "Replace other labels that are already there");
  add_json_flag(command, options.json);
  add_settings_flags(command, job.labels, "Labels");
  command
      .add_option("--shard", job.shard,
                  "I/N labels the I-th of N parts, which have no position in common")
      ->group("Labels");
  add_settings_flags(command, job.engine, "Engine");
  command.get_option("--nodes")->default_str("")->description(
      "The search's size for a position, all its moves together (default: 8000 for a cold "
      "search, and about half of that for a warm one)");
  command.remove_option(command.get_option("--cache"));
}

void run(const LabelFlags& options) {
  const Stopwatch stopwatch;
  const LabelReport report = label_positions(options.job);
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

#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/games_flags.h"
#include "cli/common/output.h"

namespace hunch {
namespace {

struct SampleFlags {
  PositionChoice games;
  fs::path output;
  bool overwrite = false;
  bool json = false;
};

void add_flags(CLI::App& command, SampleFlags& options) {
  add_position_flags(command, options.games);
  command.add_option("-o,--output", options.output, "The PGN file to write")->required();
  add_overwrite_flag(command, options.overwrite);
  add_json_flag(command, options.json);
}

void run(const SampleFlags& options) {
  if (to_lower(options.output.extension().string()).starts_with(".json"))
    fail("this writes PGN; `hunch data export` samples into JSON Lines");
  OutputFiles outputs(options.overwrite, options.games.inputs);
  AtomicFile& output = outputs.claim(options.output);
  const TestSet set = options.games.draw();
  if (set.labelled > 0)
    fail("PGN cannot hold labels; `hunch data export` samples them into JSON Lines");
  output.finish_with(set.to_pgn());
  print_report(
      {{"games", set.games.size()}, {"positions", set.positions()}, {"skipped", set.skipped}},
      options.json);
}

}  // namespace

void add_sample_command(CLI::App& data) {
  add_command<SampleFlags>(data, "sample", "Freeze a seeded test set", add_flags, run);
}

}  // namespace hunch

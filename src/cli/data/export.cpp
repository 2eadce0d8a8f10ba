#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/games_flags.h"
#include "cli/common/output.h"
#include "data/formats/json_lines.h"
#include "data/store/game_codec.h"
#include "util/progress.h"

namespace hunch {
namespace {

struct ExportFlags {
  PositionChoice games;
  fs::path output;
  std::string format;
  bool overwrite = false;
  bool json = false;
};

void add_flags(CLI::App& command, ExportFlags& options) {
  add_position_flags(command, options.games);
  command.add_option("-o,--output", options.output, "The file to write, or - for stdout")
      ->required();
  command.add_option("--format", options.format, "Default: by the file's name, or jsonl on stdout")
      ->transform(one_of({"jsonl", "pgn"}));
  add_overwrite_flag(command, options.overwrite);
  add_json_flag(command, options.json);
}

bool wants_pgn(const ExportFlags& options) {
  if (!options.format.empty() || options.output == "-") return options.format == "pgn";
  const std::string extension = to_lower(options.output.extension().string());
  if (extension != ".pgn" && extension != ".jsonl" && extension != ".json") {
    fail("name the file .pgn or .jsonl, or give --format; {} is neither", options.output.string());
  }
  return extension == ".pgn";
}

std::string to_json_lines(const GameRecord& record, std::span<const int> plies) {
  std::string text;
  Game replay(record.start);
  for (const int ply : plies) {
    replay.follow(record.moves, ply);
    text += to_text(write_json_line(record, ply, replay.position())) + '\n';
  }
  return text;
}

void run(const ExportFlags& options) {
  const bool pgn = wants_pgn(options);
  OutputFiles outputs(options.overwrite, options.games.inputs);
  AtomicFile* file = options.output == "-" ? nullptr : &outputs.claim(options.output);
  if (file == nullptr && options.json)
    throw CLI::ValidationError("--json needs a file for -o, since both would go to stdout");

  uint64_t games = 0;
  uint64_t positions = 0;
  GameRecord record;
  const Counts skipped = options.games.scan([&](const TestGame& game) {
    decode_game(game.record, record);
    // A line gives either the played move or a label, so that reading it back cannot mix them up.
    if (!pgn && record.info.kind == RecordKind::Game && !options.games.filter.labelled)
      record.labels.clear();
    if (std::ssize(game.plies) < record.info.plies) record.marked_plies = game.plies;
    const std::string text = pgn ? write_pgn(record) + '\n' : to_json_lines(record, game.plies);
    record.marked_plies.reset();
    file != nullptr ? file->file().write(text) : print(text);
    ++games;
    positions += game.plies.size();
  });
  if (games == 0) fail("there is nothing to export (skipped: {})", format_counts(skipped));
  if (file == nullptr) return;
  file->finish();
  print_report({{"games", games}, {"positions", positions}, {"skipped", skipped}}, options.json);
}

}  // namespace

void add_export_command(CLI::App& data) {
  add_command<ExportFlags>(data, "export", "Write positions as JSON Lines, or games as PGN",
                           add_flags, run);
}

}  // namespace hunch

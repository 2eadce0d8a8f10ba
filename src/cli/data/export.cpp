#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/games_flags.h"
#include "cli/common/output.h"
#include "data/formats/json_lines.h"
#include "report/row_writer.h"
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
      ->transform(one_of({"jsonl", "csv", "pgn"}));
  add_overwrite_flag(command, options.overwrite);
  add_json_flag(command, options.json);
}

std::string format_of(const ExportFlags& options) {
  if (!options.format.empty() || options.output == "-") return options.format;
  const std::string extension = to_lower(options.output.extension().string());
  if (extension != ".pgn" && extension != ".csv" && extension != ".jsonl" && extension != ".json") {
    fail("name the file .pgn, .jsonl or .csv, or give --format; {} is none of them",
         options.output.string());
  }
  return extension.substr(1);
}

std::vector<Json> rows_of(const GameRecord& record, std::span<const int> plies) {
  std::vector<Json> rows;
  Game replay(record.start);
  for (const int ply : plies) {
    replay.follow(record.moves, ply);
    rows.push_back(write_json_line(record, ply, replay.position()));
  }
  return rows;
}

void run(const ExportFlags& options) {
  const std::string format = format_of(options);
  const bool pgn = format == "pgn";
  OutputFiles outputs(options.overwrite, options.games.inputs);
  AtomicFile* file = options.output == "-" ? nullptr : &outputs.claim(options.output);
  if (file == nullptr && options.json)
    throw CLI::ValidationError("--json needs a file for -o, since both would go to stdout");

  const auto write = [file](std::string_view text) {
    file != nullptr ? file->file().write(text) : print(text);
  };
  RowWriter table(format == "csv" ? RowFormat::Csv : RowFormat::JsonLines, write,
                  {"move", "cp", "mate", "win_probability", "depth", "scores"});
  uint64_t games = 0;
  uint64_t positions = 0;
  GameRecord record;
  const Counts skipped = options.games.scan([&](const TestGame& game) {
    game.decode(record);
    // A line gives either the played move or a label, so that reading it back cannot mix them up.
    if (!pgn && record.info.kind == RecordKind::Game && !options.games.filter.labelled)
      record.labels.clear();
    if (std::ssize(game.plies) < record.info.plies) record.marked_plies = game.plies;
    pgn ? write(write_pgn(record) + '\n') : table.add(rows_of(record, game.plies));
    record.marked_plies.reset();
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
  add_command<ExportFlags>(data, "export", "Write positions as JSON Lines or CSV, or games as PGN",
                           add_flags, run);
}

}  // namespace hunch

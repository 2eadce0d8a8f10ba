#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/output.h"
#include "data/selection/inputs.h"
#include "data/selection/selection.h"
#include "data/selection/summary.h"
#include "data/store/builder.h"
#include "data/store/dataset.h"
#include "util/os/system.h"
#include "util/stopwatch.h"

namespace hunch {
namespace {

struct DataFlags {
  std::vector<fs::path> inputs;
  fs::path dataset;
  BuildOptions build{.filter = {}, .split = {}, .threads = 0};
  bool json = false;
};

std::vector<fs::path> input_files(const DataFlags& options) {
  Inputs inputs = Inputs::resolve(options.inputs);
  if (!inputs.datasets.empty()) {
    fail("{} is a dataset, not PGN; `hunch data info` describes it", inputs.datasets[0].string());
  }
  return std::move(inputs.files);
}

/// Problems were already noted on stderr, so only JSON repeats them.
void print_with_problems(Json report, const ImportReport& import, bool json) {
  report["skipped"] = import.skipped;
  if (json) report.update({{"problems", import.problems}, {"cut_off", import.cut_off}});
  print_report(report, json);
}

void add_common_flags(CLI::App& command, DataFlags& options) {
  add_threads_flag(command, options.build.threads);
  add_json_flag(command, options.json);
}

void add_check_flags(CLI::App& command, DataFlags& options) {
  command
      .add_option("files", options.inputs,
                  "PGN, JSON Lines, puzzle CSV, EPD (plain, zstd, gzip, bzip2) or .bag files, "
                  "folders of them, or - for stdin")
      ->required();
  add_common_flags(command, options);
}

void add_build_flags(CLI::App& command, DataFlags& options) {
  add_check_flags(command, options);
  command.add_option("-o,--output", options.dataset, "The dataset's folder")->required();
  command.add_flag("--overwrite", options.build.overwrite,
                   "Replace a dataset that is already there");
  add_settings_flags(command, options.build.split, "Validation");
  add_settings_flags(command, options.build.filter, "Filters");
}

void add_info_flags(CLI::App& command, DataFlags& options) {
  command.add_option("dataset", options.dataset, "The dataset's folder")->required();
  add_common_flags(command, options);
  add_settings_flags(command, options.build.filter, "Filters");
}

void build(const DataFlags& options) {
  BuildOptions settings = options.build;
  settings.threads = thread_count(settings.threads);
  const Stopwatch stopwatch;
  const BuildReport built = build_dataset(input_files(options), options.dataset, settings);
  print_with_problems({{"games", built.games},
                       {"positions", built.positions},
                       {"labels", built.labels},
                       {"bytes", built.bytes},
                       {"seconds", stopwatch.seconds()}},
                      built.import, options.json);
}

void check(const DataFlags& options) {
  GameSummary summary;
  const ImportReport import =
      import_files(input_files(options), thread_count(options.build.threads), summary.consumer());
  Json report = {{"games", summary.games}, {"plies", summary.plies}};
  report.update(summary.details());
  print_with_problems(report, import, options.json);
}

void info(const DataFlags& options) {
  const Filter filter(options.build.filter);
  const Dataset dataset(options.dataset);
  Selection all;
  all.add(dataset, filter, dataset.split(), Part::All);
  Selection validation;
  validation.add(dataset, filter, dataset.split(), Part::Validation);
  GameSummary summary;
  all.scan(thread_count(options.build.threads), summary.consumer());

  const uint64_t bytes = dataset.total(&ShardEntry::bytes);
  Json report = {{"games", summary.games},
                 {"positions", all.positions()},
                 {"split", dataset.split().by},
                 {"validation_games", validation.games()},
                 {"validation_positions", validation.positions()},
                 {"bytes", bytes},
                 {"bytes_per_ply", static_cast<double>(bytes) /
                                       static_cast<double>(dataset.total(&ShardEntry::positions))}};
  report.update(summary.details());
  report["sources"] = dataset.origin().value("sources", Json::array());
  if (dataset.origin().contains("labelling"))
    report["engine"] = dataset.origin()["labelling"]["engine"];
  if (!all.rejected().empty()) report["filtered_out"] = all.rejected();
  print_report(report, options.json);
}

}  // namespace

void add_data_commands(CLI::App& app) {
  CLI::App& data = *app.add_subcommand("data", "Build and inspect datasets")->require_subcommand(1);
  add_command<DataFlags>(data, "build", "Make a dataset from games, puzzles or labels",
                         add_build_flags, build);
  add_command<DataFlags>(data, "check", "Read files without filters and say what is in them",
                         add_check_flags, check);
  add_command<DataFlags>(data, "info", "Verify a dataset and say what is in it", add_info_flags,
                         info);
  add_download_command(data);
  add_label_command(data);
  add_endings_command(data);
  add_sample_command(data);
  add_export_command(data);
}

}  // namespace hunch

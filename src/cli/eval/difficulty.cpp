#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/games_flags.h"
#include "cli/common/output.h"
#include "eval/measures/measurements.h"
#include "eval/rated_puzzles.h"
#include "report/row_writer.h"
#include "report/table.h"
#include "util/os/system.h"

namespace hunch {
namespace {

struct RatedPuzzleFlags {
  PositionChoice choice;
  int puzzles = 0;
  fs::path fit;
  fs::path dump;
  bool overwrite = false;
  bool json = false;
};

void add_flags(CLI::App& command, RatedPuzzleFlags& options) {
  add_puzzle_choice_flags(command, options.choice, options.puzzles);
  command.add_option("--fit", options.fit, "Fit anew to these puzzles, and write the weights here");
  command.add_option("--dump", options.dump,
                     "Write a row for each puzzle, as JSON Lines or to a .csv file");
  add_overwrite_flag(command, options.overwrite);
  add_json_flag(command, options.json);
}

std::string difficulty_text(const Json& report) {
  Table table{{{"Estimate", "puzzles", "mean estimate", "mean rating", "mean error"}}};
  const auto add = [&](const std::string& name, const Json& row) {
    table.rows.push_back({name, with_commas(row["puzzles"])});
    for (const char* key : {"estimated_rating", "rating", "mean_error"})
      table.rows.back().push_back(fmt::format("{:.0f}", row[key].get<double>()));
  };
  add("all", report);
  for (const auto& [band, row] : report["by_estimate"].items()) add("  " + band, row);
  const std::array<double, 2> ends = report["ci95"]["correlation"];
  return fmt::format(
      "Correlation with the puzzles' ratings: {:.3f} ({:.3f} to {:.3f}, at 95%).\n\n{}",
      report["correlation"].get<double>(), ends[0], ends[1], table.to_text());
}

void run(const RatedPuzzleFlags& options) {
  OutputFiles outputs(options.overwrite, options.choice.inputs);
  AtomicFile* weights = outputs.claim_if_given(options.fit);
  AtomicFile* dump = outputs.claim_if_given(options.dump);
  const auto human = open_predictor({std::string(kDefaultModel)});
  const auto strong = open_predictor({std::string(kStrongModel)});
  const TestSet set = draw_puzzles(options.choice, options.puzzles);
  const RatedPuzzles rated({*human, *strong}, set, thread_count(options.choice.threads));

  DifficultyFit fit = DifficultyFit::shipped();
  if (weights != nullptr) {
    fit = DifficultyFit::of(rated.traits, rated.ratings);
    fit.origin = {{"models", {human->name(), strong->name()}}, {"puzzles", rated.ratings.size()}};
    weights->finish_with(to_text(fit.to_json(), 2) + '\n');
  }
  if (dump != nullptr) {
    RowWriter(row_format_for(options.dump), [&](std::string_view text) {
      dump->finish_with(text);
    }).add(rated.rows(fit));
  }
  Json report = rated.measure(fit);
  report["fit"] = fit.origin;
  options.json ? print_json(report) : print(difficulty_text(report));
}

}  // namespace

void add_difficulty_measurement(CLI::App& eval) {
  add_command<RatedPuzzleFlags>(
      eval, "difficulty", "How well `hunch difficulty` tells puzzles' ratings", add_flags, run);
}

}  // namespace hunch

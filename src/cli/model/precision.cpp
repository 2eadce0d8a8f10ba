#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/games_flags.h"
#include "cli/common/output.h"
#include "eval/measures/measurements.h"
#include "eval/runner.h"
#include "model/tensor_file.h"
#include "util/os/system.h"

namespace hunch {
namespace {

// What a lower precision may cost against fp32.
constexpr double kMostTop1Lost = 0.001;
constexpr double kMostNatsLost = 0.003;
/// With fewer, chance alone would move top-1 by more than that.
constexpr uint64_t kLeastPositions = 5000;

struct PrecisionFlags {
  PositionChoice games{.inputs = {}, .filter = {}, .sample = {.positions = 200'000}};
  std::string model{kDefaultModel};
  fs::path output;
  bool halve = false;
  bool overwrite = false;
  bool json = false;
};

void add_flags(CLI::App& command, PrecisionFlags& options) {
  add_position_flags(command, options.games);
  add_model_flag(command, options.model);
  command.add_option("-o,--output", options.output, "The model to write")->required();
  command.add_flag("--halve", options.halve, "Also store the weights in bf16, at half the size");
  add_overwrite_flag(command, options.overwrite);
  add_json_flag(command, options.json);
}

void run(const PrecisionFlags& options) {
  OutputFiles outputs(options.overwrite, joined(options.games.inputs, {options.model}));
  AtomicFile& output = outputs.claim(options.output);
  Model model = load_model(options.model);
  const TestSet set = options.games.draw();
  Subjects subjects;
  subjects.models.push_back(make_predictor(model, options.model, {Precision::Fp32}));
  if (options.halve) {
    round_to_bf16(model.weights);
    model.halved = true;
  }
  for (size_t i = 1; i < kPrecisionNames.size(); ++i)
    subjects.models.push_back(make_predictor(model, options.model, {static_cast<Precision>(i)}));
  const Measurement measurement = measure_moves_or_labels(subjects, set);
  const Tally tally = run_measurement(measurement, set, thread_count(options.games.threads));
  const auto change = [&](size_t subject, std::string_view key) {
    const Figure& figure = *std::ranges::find(measurement.figures, key, &Figure::key);
    const auto difference = tally.difference(subject, {0, 0}, figure);
    if (!difference) fail("these positions have no played or best move to measure against");
    return difference->value;
  };
  if (tally.positions(0, {0, 0}) < kLeastPositions) {
    fail("{} positions are too few to tell the precisions apart; give at least {}",
         with_commas(tally.positions(0, {0, 0})), with_commas(kLeastPositions));
  }

  model.precision = Precision::Fp32;
  model.precision_trial = {{"positions", tally.positions(0, {0, 0})}};
  for (size_t i = 1; i < kPrecisionNames.size(); ++i) {
    const double top1 = change(i, "top1");
    const double log_loss = change(i, "log_loss");
    model.precision_trial[kPrecisionNames[i]] = {{"top1", top1}, {"log_loss", log_loss}};
    if (-top1 <= kMostTop1Lost && log_loss <= kMostNatsLost)
      model.precision = static_cast<Precision>(i);
  }
  if (options.halve && model.precision == Precision::Fp32)
    fail("these weights lose too much in bf16; leave out --halve");
  output.finish_with(model_bytes(model));
  const PolicyReport& policy = *measurement.subjects[0].policy;
  print_report({{"model", options.output.string()},
                {"measured_with_policy", options.json ? policy.json : Json(policy.summary)},
                {"precision", kPrecisionNames[static_cast<size_t>(model.precision)]},
                {"against_fp32", model.precision_trial}},
               options.json);
}

}  // namespace

void add_precision_command(CLI::App& model) {
  add_command<PrecisionFlags>(model, "precision",
                              "Make the fastest precision that is accurate enough the default",
                              add_flags, run);
}

}  // namespace hunch

#include "eval/calibrate.h"

#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/games_flags.h"
#include "cli/common/output.h"
#include "data/store/game_codec.h"
#include "eval/measures/measurements.h"
#include "eval/results.h"
#include "eval/runner.h"
#include "play/helper.h"
#include "util/hash.h"
#include "util/os/system.h"
#include "util/progress.h"

namespace hunch {
namespace {

struct CalibrateFlags {
  PositionChoice games{.inputs = {}, .filter = {}, .sample = {.positions = 8000, .by = "band"}};
  ModelChoice model;
  EngineSettings engine;
  std::string helper{kStrongModel};
  double spread = 0;
  fs::path output;
  bool overwrite = false;
  bool json = false;
};

void add_flags(CLI::App& command, CalibrateFlags& options) {
  add_position_flags(command, options.games);
  add_model_flags(command, options.model);
  command
      .add_option("--spread", options.spread,
                  "Aim at this share fewer errors than people's for each 400 points of rating")
      ->check(within({0, 0.5}));
  command
      .add_option("--helper", options.helper,
                  "The engine-trained model that helps at high ratings and against a lone king, or "
                  "'none'")
      ->capture_default_str();
  command.add_option("-o,--output", options.output, "The calibrated model to write")->required();
  add_overwrite_flag(command, options.overwrite);
  add_json_flag(command, options.json);
  add_settings_flags(command, options.engine, "Engine");
}

/// Takes a fifth of the games out of `set`.
TestSet hold_out(TestSet& set) {
  const auto held = std::ranges::stable_partition(set.games, [](const TestGame& game) {
    // Hashed again, so that these are not the games that a dataset's own split holds out.
    return hash_bytes(to_hex(game_identity(game.record))) % 5 != 0;
  });
  TestSet rest{{held.begin(), held.end()}, {}};
  set.games.erase(held.begin(), held.end());
  if (set.games.empty() || rest.games.empty())
    fail("there are too few games to fit on some and report on others");
  return rest;
}

void run(const CalibrateFlags& options) {
  OutputFiles outputs(options.overwrite,
                      joined(options.games.inputs, {options.model.model, options.helper}));
  AtomicFile& output = outputs.claim(options.output);
  const int threads = thread_count(options.games.threads);
  Model model = load_model(options.model.model);
  if (model.spec.engine_trained)
    fail("{} is engine-trained, and only a human model can be calibrated", options.model.model);
  Subjects subjects;
  subjects.engine = std::make_unique<EnginePool>(options.engine);
  const auto predictor = open_predictor(options.model);
  std::optional<HelperId> helper_id;
  fs::path helper_path;
  std::unique_ptr<Predictor> helper;
  if (!equals_ignoring_case(options.helper, "none")) {
    const Helper loaded = load_helper(options.helper);
    helper_id = loaded.id;
    helper_path = loaded.model.path;
    helper = make_predictor(loaded.model, loaded.id.name, options.model.options);
  }
  TestSet fitted = options.games.draw();
  fitted.require_games("calibration");
  const TestSet held = hold_out(fitted);

  note(fmt::format("fitting on {} positions, and reporting on {} from other games",
                   with_commas(fitted.positions()), with_commas(held.positions())));
  Calibration calibration =
      fit_calibration(gather_cases(*predictor, helper.get(), *subjects.engine, fitted, threads),
                      threads, options.spread);
  calibration.origin = {{"weights", model.identity()},
                        {"engine", subjects.engine->description()},
                        {"positions", fitted.positions()},
                        {"spread", options.spread}};
  model.stored_policy = MovePolicy::calibrated(calibration, helper_id);
  output.finish_with(model_bytes(model));

  // The report must be of the helper that was fitted with, even if it is not beside the output yet.
  model.path = helper_path;
  subjects.models.push_back(make_predictor(model, options.output.filename().string()));
  const Measurement measurement = measure_strength(subjects);
  const Tally tally = run_measurement(measurement, held, threads);
  if (options.json) {
    print_json({{"calibration", calibration.to_json()},
                {"move_policy", measurement.subjects[0].policy->json},
                {"held_out", results_json(measurement, tally)}});
  } else {
    print("Strength on the games that were held out:\n" + results_text(measurement, tally));
  }
}

}  // namespace

void add_calibrate_command(CLI::App& model) {
  add_command<CalibrateFlags>(
      model, "calibrate", "Fit the sampling so that its errors match the humans' (needs Stockfish)",
      add_flags, run);
}

}  // namespace hunch

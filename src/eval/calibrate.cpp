#include "eval/calibrate.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/records/bands.h"
#include "eval/measures/measurements.h"
#include "eval/runner.h"
#include "model/think_time.h"
#include "play/helper.h"

namespace hunch {
namespace {

constexpr double kUsualLogFloor = -6;

/// The helper's power is fitted as an exponential of the rating. A power for each band would make
/// the labels uneven, since a little help does much, and twice as much only a little more.
struct HelpCurve {
  static constexpr int kMiddle = 2200;
  static constexpr double kUsualLogPower = -1;
  static constexpr double kUsualGrowth = 1.5;
  double log_power = kUsualLogPower;  ///< At kMiddle.
  double growth = kUsualGrowth;       ///< Of its logarithm, in 400 points.

  void write_to(Calibration& calibration) const {
    calibration.help_ratings = {1800, 2000, 2200, 2400, 2600, 2800};
    calibration.helper_power.clear();
    for (const int rating : calibration.help_ratings) {
      const double power = std::exp(log_power + growth * (rating - kMiddle) / 400);
      calibration.helper_power.push_back(std::min(power, Calibration::kMostHelperPower));
    }
  }
};

/// The cases of one row that are balanced, or that are not. A row is time trouble or a band, and
/// the helped bands have a row for much time and one for little.
struct Cell {
  std::vector<const CalibrationCase*> cases;
  Cost target;
  double weight = 1;
};

/// The errors to aim at, over the humans'.
double target_ratio(const Context& context, double spread) {
  const int elo = std::clamp(context.elo.value_or(kDefaultElo), 1000, 2800);
  return std::exp(-spread * (elo - 1500) / 400);
}

std::vector<Cell> sort_into_cells(std::span<const CalibrationCase> cases, double spread) {
  constexpr size_t kRows = 2 * kBandNames.size() + 1;
  std::vector<Cell> cells(2 * kRows);
  for (const CalibrationCase& each : cases) {
    const auto add = [&](size_t row) {
      Cell& cell = cells[2 * row + (each.balanced ? 0 : 1)];
      cell.cases.push_back(&each);
      cell.target.add(each.human, target_ratio(each.context, spread));
      // Errors in a game that is already decided count for less.
      cell.weight = each.balanced ? 1 : 0.2;
    };
    const bool helped_with_time =
        each.context.elo >= 1800 && think_scale(each.context) > Calibration::kUsualSeconds;
    add(2 * rating_band(each.context.elo) + (helped_with_time ? 1 : 0));
    if (in_time_trouble(each.context)) add(kRows - 1);
  }
  return cells;
}

/// Each ratio's squared logarithm, weighted by how many human errors it rests on.
double mismatch(const Cell& cell, const Calibration& calibration) {
  Cost expected;
  std::vector<double> chances;
  for (const CalibrationCase* each : cell.cases) {
    chances = each->probabilities;
    calibration.apply(each->context, each->novelty, chances);
    if (!each->approval.empty())
      calibration.apply_approval(each->context, each->novelty, each->approval, chances);
    for (size_t i = 0; i < chances.size(); ++i) expected.add(each->costs[i], chances[i]);
  }
  const auto off = [](double model, double target) {
    return std::pow(std::log((model + 1) / (target + 1)), 2);
  };
  return cell.weight * cell.target.blunder *
         (off(expected.centipawns, cell.target.centipawns) +
          off(expected.blunder, cell.target.blunder) +
          0.5 * off(expected.mistake, cell.target.mistake));
}

/// Prefers plain sampling, the usual help, and curves that do not bend.
double roughness(const Calibration& calibration, const HelpCurve& help) {
  double total = std::pow(calibration.hurry / 0.3, 2) +
                 std::pow(calibration.time_exponent / 0.5, 2) +
                 std::pow((help.log_power - HelpCurve::kUsualLogPower) / 2, 2) +
                 std::pow(help.growth - HelpCurve::kUsualGrowth, 2);
  const auto add = [&](const auto& values, double usual, double spread) {
    for (size_t i = 0; i < values.size(); ++i) {
      total += std::pow((values[i] - usual) / (3 * spread), 2);
      if (i >= 2) total += std::pow((values[i] - 2 * values[i - 1] + values[i - 2]) / spread, 2);
    }
  };
  add(calibration.log_temperature, 0, 0.15);
  add(calibration.log_floor, kUsualLogFloor, 0.7);
  return total;
}

}  // namespace

std::vector<CalibrationCase> gather_cases(const Predictor& predictor, const Predictor* helper,
                                          EnginePool& engine, const TestSet& set, int threads) {
  std::vector<CalibrationCase> cases;
  for_each_game(set, threads, [&](const TestGame& game) -> Commit {
    std::vector<CalibrationCase> found;
    for_each_moment(game, [&](const Moment& moment) {
      if (!moment.context.elo) return;
      const MoveCosts costs(engine, moment.game.position());
      CalibrationCase each{moment.context, costs.balanced(), costs.of(moment.played()), {}, {}};
      each.novelty = novelty_of(moment.game.position());
      const auto moves = predictor.estimate(moment.game, moment.context).moves;
      if (helper != nullptr) each.approval = approval_of(helper->estimate(moment.game, {}), moves);
      for (const MovePrediction& move : moves) {
        each.probabilities.push_back(move.p);
        each.costs.push_back(costs.of(move.move));
      }
      found.push_back(std::move(each));
    });
    return [&cases, all = std::move(found)] { cases.insert(cases.end(), all.begin(), all.end()); };
  });
  if (cases.empty()) fail("there is nothing to fit to: calibration needs games with ratings");
  return cases;
}

Calibration fit_calibration(std::span<const CalibrationCase> cases, int threads, double spread) {
  const std::vector<Cell> cells = sort_into_cells(cases, spread);
  // Sharpening the opening would only make every game begin alike. The helper's probability falls
  // about e-fold with each 25 centipawns, so in the opening it passes whatever is within a pawn of
  // its favourite.
  Calibration calibration = {.opening_share = 0, .enough_approval = {0.02, 1}};
  calibration.log_floor.fill(kUsualLogFloor);
  ThreadPool pool(threads);
  HelpCurve help;
  const bool helped = std::ranges::any_of(
      cases, [](const CalibrationCase& each) { return !each.approval.empty(); });
  const auto objective = [&] {
    if (std::abs(calibration.time_exponent) > 1) return HUGE_VAL;
    if (helped) help.write_to(calibration);
    std::vector<double> parts(cells.size());
    pool.for_each(cells.size(), [&](size_t i) { parts[i] = mismatch(cells[i], calibration); });
    return std::accumulate(parts.begin(), parts.end(), roughness(calibration, help));
  };

  // There are only sixteen numbers and the objective is smooth, so it is enough to change one at a
  // time, in ever finer steps.
  std::vector<std::pair<double*, double>> parameters = {{&calibration.hurry, 1},
                                                        {&calibration.time_exponent, 2},
                                                        {&help.log_power, 4},
                                                        {&help.growth, 4}};
  for (double& value : calibration.log_temperature) parameters.emplace_back(&value, 1);
  for (double& value : calibration.log_floor) parameters.emplace_back(&value, 8);
  double best = objective();
  for (const double step : {0.1, 0.04, 0.015, 0.005}) {
    for (double before = HUGE_VAL; best < before - 0.02;) {
      before = best;
      for (auto& [value, stride] : parameters) {
        for (int direction = 0; direction < 2; ++direction) {
          const double old = std::exchange(*value, *value + step * stride);
          if (const double tried = objective(); tried < best) {
            best = tried;
            break;
          }
          *value = old;
          stride = -stride;
        }
      }
    }
  }
  if (helped) help.write_to(calibration);
  return calibration;
}

}  // namespace hunch

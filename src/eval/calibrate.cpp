#include "eval/calibrate.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/records/bands.h"
#include "eval/measures/measurements.h"
#include "eval/runner.h"
#include "play/helper.h"

namespace hunch {
namespace {

constexpr double kUsualLogFloor = -6;

/// The cases of one band, or of time trouble, that are balanced or that are not.
struct Cell {
  std::vector<const CalibrationCase*> cases;
  Cost target;
  double weight = 1;
};

/// The errors to aim at, over the humans'.
double target_ratio(const Context& context, double spread) {
  const int elo = std::clamp(context.elo.value_or(kDefaultElo), 1000, 2200);
  // People's errors differ least at the top, so that is where the labels need most help.
  const int points = elo - 1600 + 3 * std::max(elo - 1800, 0);
  return std::exp(-spread * points / 400);
}

std::vector<Cell> sort_into_cells(std::span<const CalibrationCase> cases, double spread) {
  constexpr size_t kRows = kBandNames.size() + 1;
  std::vector<Cell> cells(2 * kRows);
  for (const CalibrationCase& each : cases) {
    const auto add = [&](size_t row) {
      Cell& cell = cells[2 * row + (each.balanced ? 0 : 1)];
      cell.cases.push_back(&each);
      cell.target.add(each.human, target_ratio(each.context, spread));
      // Errors in a game that is already decided count for less.
      cell.weight = each.balanced ? 1 : 0.2;
    };
    add(rating_band(each.context.elo));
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

/// Prefers plain sampling, little help, and curves that do not bend.
double roughness(const Calibration& calibration) {
  double total = std::pow(calibration.hurry / 0.3, 2);
  const auto add = [&](const auto& values, double usual, double spread) {
    for (size_t i = 0; i < values.size(); ++i) {
      total += std::pow((values[i] - usual) / (3 * spread), 2);
      if (i >= 2) total += std::pow((values[i] - 2 * values[i - 1] + values[i - 2]) / spread, 2);
    }
  };
  add(calibration.log_temperature, 0, 0.15);
  add(calibration.log_floor, kUsualLogFloor, 0.7);
  double below = 0;
  for (const double power : calibration.helper_power)
    total += std::pow((power - std::exchange(below, power)) / 2, 2);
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
  // about e-fold with each 25 centipawns, so it passes whatever is within a pawn of its favourite
  // in the opening, and within a quarter of one later.
  Calibration calibration = {.opening_share = 0, .enough_approval = {0.02, 0.4}};
  calibration.log_floor.fill(kUsualLogFloor);
  ThreadPool pool(threads);
  const auto objective = [&] {
    const auto allowed = [](double power) {
      return power >= 0 && power <= Calibration::kMostHelperPower;
    };
    if (!std::ranges::all_of(calibration.helper_power, allowed)) return HUGE_VAL;
    std::vector<double> parts(cells.size());
    pool.for_each(cells.size(), [&](size_t i) { parts[i] = mismatch(cells[i], calibration); });
    return std::accumulate(parts.begin(), parts.end(), roughness(calibration));
  };

  // There are only sixteen numbers and the objective is smooth, so it is enough to change one at a
  // time, in ever finer steps.
  std::vector<std::pair<double*, double>> parameters = {{&calibration.hurry, 1}};
  for (double& value : calibration.log_temperature) parameters.emplace_back(&value, 1);
  for (double& value : calibration.log_floor) parameters.emplace_back(&value, 8);
  for (double& value : calibration.helper_power) parameters.emplace_back(&value, 4);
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
  return calibration;
}

}  // namespace hunch

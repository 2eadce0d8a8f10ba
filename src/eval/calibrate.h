#pragma once

#include <span>
#include <vector>

#include "data/selection/test_set.h"
#include "eval/measures/errors.h"
#include "model/calibration.h"
#include "predict/predictor.h"

namespace hunch {

/// A position with all that the fit needs to know about it.
struct CalibrationCase {
  Context context;
  bool balanced = false;
  Cost human;
  std::vector<double> probabilities;
  std::vector<Cost> costs;            ///< Of the same moves.
  std::vector<double> approval = {};  ///< The helper's, of the same moves; empty without one.
  double novelty = 1;
};

/// `helper` may be null.
std::vector<CalibrationCase> gather_cases(const Predictor& predictor, const Predictor* helper,
                                          EnginePool& engine, const TestSet& set, int threads);

/// Brings expected centipawn loss, blunders and mistakes as near as it can to the humans', in each
/// rating band and in time trouble. Where there are few cases, it stays near plain sampling.
/// With a `spread`, it aims at about that share fewer errors than theirs for each 400 points above
/// 1500, and as much more below.
Calibration fit_calibration(std::span<const CalibrationCase> cases, int threads, double spread = 0);

}  // namespace hunch

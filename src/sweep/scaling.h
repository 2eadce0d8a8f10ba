// Scaling laws, fitted to finished runs.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "report/chart.h"

namespace hunch {

struct ScalingRun {
  double parameters;
  double positions;
  double flops;  ///< Of the whole run.
  double loss;
};

/// y = coefficient * x^-exponent.
struct PowerLaw {
  double coefficient;
  Estimate exponent;

  double at(double x) const;
};

/// By least squares on both logarithms. Nothing without two different x. The interval is
/// Student's, and takes four or more.
std::optional<PowerLaw> fit_power_law(std::span<const Point> points);

/// loss = e + a / parameters^alpha + b / positions^beta, as Hoffmann et al. (2022) have it.
struct JointLaw {
  double e;
  double a;
  double alpha;
  double b;
  double beta;
  /// A position takes cost * parameters^growth operations to learn from.
  double cost;
  double growth;

  double loss(double parameters, double positions) const;
  /// The best run that `flops` can buy. Nothing if size or data makes no difference.
  std::optional<ScalingRun> best_for(double flops) const;
};

struct JointFit {
  JointLaw law;
  std::vector<JointLaw> refitted;  ///< To made-up runs with the same noise.
  double error;                    ///< The root of the mean squared relative error.
  /// An exponent ended at the edge of the range that is tried, or a term vanished.
  bool degenerate;

  /// The estimate of a quantity that is computed from a law. Where a law does not determine the
  /// quantity, the function gives NaN.
  Estimate estimate(const std::function<double(const JointLaw&)>& figure) const;
};

/// By least squares on the relative error. It takes three sizes, three amounts of data and six
/// runs.
std::optional<JointFit> fit_joint_law(std::span<const ScalingRun> runs);

/// The runs that no cheaper one has beaten, cheapest first.
std::vector<ScalingRun> frontier(std::vector<ScalingRun> runs);

/// The mean, with Student's 95% interval if there are two values or more.
Estimate mean_of(std::span<const double> values);

/// The mean of `values` minus that of `base`, with Welch's 95% interval.
Estimate difference_of_means(std::span<const double> values, std::span<const double> base);

}  // namespace hunch

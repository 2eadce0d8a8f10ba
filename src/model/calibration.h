#pragma once

#include <array>
#include <span>

#include "chess/context.h"
#include "util/json.h"

namespace hunch {

/// Turns what people are predicted to play into what to sample from, so that the errors made match
/// theirs. A move's weight is p^(1/T) * p / (p + floor): the temperature T, and a soft floor under
/// unlikely moves. Both are smooth functions of the rating, and T also of the clock. From
/// kLeanFrom up, the weight is also multiplied by a power of a tutor's approval of the move.
struct Calibration {
  /// The ratings at which the values below are given. They are blended by Gaussian weights.
  static constexpr std::array<int, 6> kRatings = {800, 1200, 1600, 2000, 2400, 2800};

  std::array<double, kRatings.size()> log_temperature{};
  std::array<double, kRatings.size()> log_floor{};
  /// Added to the log temperature as the clock runs out: half of it at 20 seconds.
  double hurry = 0;
  /// How it was fitted.
  Json origin = Json::object();

  /// That power at these ratings, with straight lines between them and down to 0 at kLeanFrom.
  static constexpr int kLeanFrom = 1800;
  static constexpr std::array<int, 3> kLeanRatings = {2000, 2400, 2800};
  static constexpr double kMostLean = 8;
  std::array<double, kLeanRatings.size()> lean{};

  /// Rewrites the probabilities of one position's moves.
  void apply(const Context& context, std::span<double> probabilities) const;

  double lean_at(const Context& context) const;
  /// The second step, which takes each move's approval: above 0, and 1 at most.
  void apply_lean(const Context& context, std::span<const double> approval,
                  std::span<double> probabilities) const;

  Json to_json() const;
  static Calibration from_json(const Json& json);
};

}  // namespace hunch

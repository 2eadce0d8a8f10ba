#pragma once

#include <array>
#include <span>
#include <vector>

#include "chess/context.h"
#include "chess/position.h"
#include "util/json.h"

namespace hunch {

/// 0 in a game's first moves, which a model has seen thousands of times and errs in no more than
/// people do. It rises to 1 as the game leaves the opening.
double novelty_of(const Position& position);

/// Turns what people are predicted to play into what to sample from, so that the errors made match
/// theirs. A move's weight is p^(1/T) * p / (p + floor): the temperature T, and a soft floor under
/// unlikely moves. Both are smooth functions of the rating, and T also of the clock. Above
/// help_from(), the weight is also multiplied by a power of the helper's approval of the move.
struct Calibration {
  /// The ratings at which the values below are given. They are blended by Gaussian weights.
  static constexpr std::array<int, 6> kRatings = {800, 1200, 1600, 2000, 2400, 2800};

  std::array<double, kRatings.size()> log_temperature{};
  std::array<double, kRatings.size()> log_floor{};
  /// Added to the log temperature as the clock runs out: half of it at 20 seconds.
  double hurry = 0;
  /// How it was fitted.
  Json origin = Json::object();

  /// The power of the helper's approval is given at these rising ratings. Straight lines join the
  /// values, and lead down to 0 at help_from().
  std::vector<int> help_ratings = {2000, 2400, 2800};
  std::vector<double> helper_power = {0, 0, 0};
  static constexpr double kMostHelperPower = 8;
  /// People see more with more time, so the helper's power is multiplied by this power of the time
  /// at hand over kUsualSeconds.
  double time_exponent = 0;
  static constexpr double kUsualSeconds = 120;

  /// How much of the temperature and the floor applies at a novelty of 0. All of them does at 1.
  double opening_share = 1;
  /// An approval this high counts in full, at a novelty of 0 and of 1. Under a low bar the helper
  /// takes out the moves that it thinks bad, and leaves the choice among the others alone.
  std::array<double, 2> enough_approval = {1, 1};

  /// Rewrites the probabilities of one position's moves.
  void apply(const Context& context, double novelty, std::span<double> probabilities) const;

  bool uses_helper() const;
  int help_from() const { return help_ratings.front() - 200; }
  double helper_power_at(const Context& context) const;
  /// Weighs each move by the helper's approval of it, which is above 0 and at most 1.
  void apply_approval(const Context& context, double novelty, std::span<const double> approval,
                      std::span<double> probabilities) const;

  Json to_json() const;
  static Calibration from_json(const Json& json);
};

}  // namespace hunch

// The time head gives a Beta distribution over the share of the clock that a move takes.
#pragma once

#include <algorithm>

#include "chess/context.h"

namespace hunch {

/// The seconds that a think time is a share of: the clock. Without one it is the time that a side
/// has for a game of 40 moves, and without a time control either, ten minutes.
inline double think_scale(const Context& context) {
  if (context.clock) return std::max(*context.clock, 1.0);
  return context.time_control ? context.time_control->expected_seconds() : 600;
}

/// A rough share for an ordinary move. The head learns a correction to this, so that it stays
/// sensible at time controls that it has hardly seen.
inline double usual_think_share(const Context& context) {
  if (!context.clock) return 1.0 / 60;
  const double increment = context.time_control ? context.time_control->increment : 0;
  return std::min(0.5, (1 + 25 * increment / think_scale(context)) / 40);
}

/// The head's two numbers are the logit of the mean and the logarithm of alpha, held within this.
inline constexpr double kTimeLogitLimit = 12;

}  // namespace hunch

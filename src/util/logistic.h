#pragma once

#include <cmath>

namespace hunch {

/// The chance that has these log-odds.
inline double logistic(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

}  // namespace hunch

#include "model/calibration.h"

#include <algorithm>
#include <cmath>

#include "util/error.h"

namespace hunch {

void Calibration::apply(const Context& context, std::span<double> probabilities) const {
  constexpr double kSpread = 250;
  const int rating = std::clamp(context.elo.value_or(1500), kRatings.front(), kRatings.back());
  double total = 0;
  double temperature = 0;
  double floor = 0;
  for (size_t i = 0; i < kRatings.size(); ++i) {
    const double weight = std::exp(-std::pow((rating - kRatings[i]) / kSpread, 2) / 2);
    total += weight;
    temperature += weight * log_temperature[i];
    floor += weight * log_floor[i];
  }
  const double haste = context.clock ? 1 / (1 + std::pow(*context.clock / 20, 2)) : 0;
  const double power = std::exp(-temperature / total - hurry * haste);
  floor = std::exp(floor / total);

  const double highest = std::ranges::max(probabilities);
  double sum = 0;
  for (double& p : probabilities) sum += p = std::pow(p / highest, power) * p / (p + floor);
  for (double& p : probabilities) p /= sum;
}

Json Calibration::to_json() const {
  return {{"ratings", kRatings},
          {"log_temperature", log_temperature},
          {"log_floor", log_floor},
          {"hurry", hurry},
          {"origin", origin}};
}

Calibration Calibration::from_json(const Json& json) {
  try {
    return {json.at("log_temperature"), json.at("log_floor"), json.at("hurry"), json.at("origin")};
  } catch (const Json::exception&) {
    fail("its calibration is damaged");
  }
}

}  // namespace hunch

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
  const double time_trouble = context.clock ? 1 / (1 + std::pow(*context.clock / 20, 2)) : 0;
  const double power = std::exp(-temperature / total - hurry * time_trouble);
  floor = std::exp(floor / total);

  const double highest = std::ranges::max(probabilities);
  double sum = 0;
  for (double& p : probabilities) sum += p = std::pow(p / highest, power) * p / (p + floor);
  for (double& p : probabilities) p /= sum;
}

bool Calibration::uses_helper() const { return std::ranges::max(helper_power) > 0; }

double Calibration::helper_power_at(const Context& context) const {
  const double rating = std::max(context.elo.value_or(kDefaultElo), kHelpFrom);
  double below = kHelpFrom;
  double power = 0;
  for (size_t i = 0; i < helper_power.size(); ++i) {
    if (rating <= kHelpRatings[i])
      return std::lerp(power, helper_power[i], (rating - below) / (kHelpRatings[i] - below));
    below = kHelpRatings[i];
    power = helper_power[i];
  }
  return power;
}

void Calibration::apply_approval(const Context& context, std::span<const double> approval,
                                 std::span<double> probabilities) const {
  const double power = helper_power_at(context);
  if (power == 0) return;
  double sum = 0;
  for (size_t i = 0; i < probabilities.size(); ++i)
    sum += probabilities[i] *= std::pow(approval[i], power);
  for (double& p : probabilities) p /= sum;
}

Json Calibration::to_json() const {
  return {{"ratings", kRatings}, {"log_temperature", log_temperature}, {"log_floor", log_floor},
          {"hurry", hurry},      {"lean_ratings", kHelpRatings},       {"lean", helper_power},
          {"origin", origin}};
}

Calibration Calibration::from_json(const Json& json) {
  try {
    const Calibration read = {json.at("log_temperature"), json.at("log_floor"), json.at("hurry"),
                              json.at("origin"), json.value("lean", decltype(helper_power){})};
    if (!std::ranges::all_of(read.helper_power,
                             [](double power) { return power >= 0 && power <= kMostHelperPower; }))
      fail("its calibration is damaged");
    return read;
  } catch (const Json::exception&) {
    fail("its calibration is damaged");
  }
}

}  // namespace hunch

#include "model/calibration.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "model/think_time.h"
#include "util/error.h"

namespace hunch {
namespace {

bool is_sound(const Calibration& calibration) {
  const std::vector<int>& ratings = calibration.help_ratings;
  const auto is_power = [](double power) {
    return power >= 0 && power <= Calibration::kMostHelperPower;
  };
  const auto is_approval = [](double approval) { return approval > 0 && approval <= 1; };
  return !ratings.empty() && ratings.size() == calibration.helper_power.size() &&
         ratings.front() >= 0 &&
         std::ranges::adjacent_find(ratings, std::greater_equal()) == ratings.end() &&
         std::ranges::all_of(calibration.helper_power, is_power) &&
         std::abs(calibration.time_exponent) <= 1 &&
         std::ranges::all_of(calibration.enough_approval, is_approval) &&
         calibration.opening_share >= 0 && calibration.opening_share <= 1;
}

}  // namespace

double novelty_of(const Position& position) {
  // A FEN may lack its move number, so the captures count too.
  const double by_moves = (position.move_number() - 3) / 7.0;
  const double by_captures = (30 - count(position.occupied())) / 4.0;
  return std::clamp(std::max(by_moves, by_captures), 0.0, 1.0);
}

void Calibration::apply(const Context& context, double novelty,
                        std::span<double> probabilities) const {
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
  const double share = std::lerp(opening_share, 1.0, novelty);
  const double power = std::exp(-share * (temperature / total + hurry * time_trouble));
  // It stays above 0, since a move's probability may be 0.
  floor = std::max(share * std::exp(floor / total), 1e-300);

  const double highest = std::ranges::max(probabilities);
  double sum = 0;
  for (double& p : probabilities) sum += p = std::pow(p / highest, power) * (p / (p + floor));
  for (double& p : probabilities) p /= sum;
}

bool Calibration::uses_helper() const { return std::ranges::max(helper_power) > 0; }

double Calibration::helper_power_at(const Context& context) const {
  const int rating = std::min(context.elo.value_or(kDefaultElo), help_ratings.back());
  if (rating <= help_from()) return 0;
  const size_t above = std::ranges::lower_bound(help_ratings, rating) - help_ratings.begin();
  const double start = above == 0 ? help_from() : help_ratings[above - 1];
  const double power = std::lerp(above == 0 ? 0 : helper_power[above - 1], helper_power[above],
                                 (rating - start) / (help_ratings[above] - start));
  // Few games tell what happens beyond these limits.
  const double seconds = std::clamp(think_scale(context), 15.0, 600.0);
  return power * std::pow(seconds / kUsualSeconds, time_exponent);
}

void Calibration::apply_approval(const Context& context, double novelty,
                                 std::span<const double> approval,
                                 std::span<double> probabilities) const {
  const double power = helper_power_at(context);
  if (power == 0) return;
  const double enough =
      enough_approval[0] * std::pow(enough_approval[1] / enough_approval[0], novelty);
  double sum = 0;
  for (size_t i = 0; i < probabilities.size(); ++i)
    sum += probabilities[i] *= approval[i] < enough ? std::pow(approval[i] / enough, power) : 1;
  for (double& p : probabilities) p /= sum;
}

Json Calibration::to_json() const {
  return {{"ratings", kRatings},
          {"log_temperature", log_temperature},
          {"log_floor", log_floor},
          {"hurry", hurry},
          {"lean_ratings", help_ratings},
          {"lean", helper_power},
          {"time_exponent", time_exponent},
          {"opening_share", opening_share},
          {"enough_approval", enough_approval},
          {"origin", origin}};
}

Calibration Calibration::from_json(const Json& json) {
  try {
    const Calibration usual;
    Calibration read = {json.at("log_temperature"),
                        json.at("log_floor"),
                        json.at("hurry"),
                        json.at("origin"),
                        json.value("lean_ratings", usual.help_ratings),
                        json.value("lean", usual.helper_power),
                        json.value("time_exponent", usual.time_exponent),
                        json.value("opening_share", usual.opening_share),
                        json.value("enough_approval", usual.enough_approval)};
    if (!is_sound(read)) fail("its calibration is damaged");
    return read;
  } catch (const Json::exception&) {
    fail("its calibration is damaged");
  }
}

}  // namespace hunch

#include "report/axis.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace hunch {
namespace {

/// The step of 1, 2 or 5 times a power of ten that cuts `span` into at most five parts.
double round_step(double span) {
  const double rough = span / 5;
  const double power = std::pow(10, std::floor(std::log10(rough)));
  return power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : 2);
}

}  // namespace

std::string short_number(double value) {
  constexpr std::array kSuffixes = {"", "k", "M", "G", "T", "P", "E"};
  size_t suffix = 0;
  for (; std::abs(value) >= 999.5 && suffix + 1 < kSuffixes.size(); ++suffix) value /= 1000;
  return fmt::format("{:.3g}{}", value, kSuffixes[suffix]);
}

ChartAxis::ChartAxis(const std::vector<double>& values, bool logarithmic)
    : logarithmic_(logarithmic) {
  if (values.empty()) return;
  const auto [least, most] = std::ranges::minmax(values);
  low_ = logarithmic ? std::log(least) : least;
  high_ = logarithmic ? std::log(most) : most;
  const double margin = high_ > low_ ? 0.05 * (high_ - low_) : 0.1 * std::max(1.0, std::abs(low_));
  low_ -= margin;
  high_ += margin;
}

ChartAxis ChartAxis::with_round_ends(const std::vector<double>& values) {
  if (values.empty()) return between(0, 1);
  const auto [least, most] = std::ranges::minmax(values);
  const double margin = std::max({0.15 * (most - least), 0.03 * std::abs(most), 1e-6});
  const double step = round_step(most - least + 2 * margin);
  const double low = least >= 0 ? std::max(least - margin, 0.0) : least - margin;
  return between(std::floor(low / step) * step, std::ceil((most + margin) / step) * step, step);
}

ChartAxis ChartAxis::between(double low, double high, double step) {
  ChartAxis axis({}, false);
  axis.low_ = low;
  axis.high_ = high;
  axis.step_ = step;
  return axis;
}

double ChartAxis::place(double value) const {
  return ((logarithmic_ ? std::log(value) : value) - low_) / (high_ - low_);
}

std::vector<double> ChartAxis::ticks() const {
  const double low = logarithmic_ ? std::exp(low_) : low_;
  const double high = logarithmic_ ? std::exp(high_) : high_;
  std::vector<double> ticks;
  if (!logarithmic_ || high < 5 * low) {
    // A tick at either end must not be lost to rounding.
    constexpr double kSlack = 1e-6;
    const double step = step_ > 0 ? step_ : round_step(0.7 * (high - low));
    const auto last = std::llround(std::floor(high / step + kSlack));
    for (auto tick = std::llround(std::ceil(low / step - kSlack)); tick <= last; ++tick)
      ticks.push_back(static_cast<double>(tick) * step);
    return ticks;
  }
  for (auto power = std::lround(std::floor(std::log10(low))); std::pow(10, power) <= high;
       ++power) {
    for (const int digit : {1, 2, 5}) {
      const double tick = digit * std::pow(10, power);
      if (tick >= low && tick <= high && (digit == 1 || high < 500 * low)) ticks.push_back(tick);
    }
  }
  return ticks;
}

}  // namespace hunch

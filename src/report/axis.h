#pragma once

#include <array>
#include <string>
#include <vector>

namespace hunch {

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
inline constexpr std::array kPalette = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                        "#e69f00", "#56b4e9", "#888888"};

/// 1500000 as "1.5M", and other numbers with three digits.
std::string short_number(double value);

/// The range that one side of a chart shows.
class ChartAxis {
 public:
  /// Leaves a small margin around the values.
  ChartAxis(const std::vector<double>& values, bool logarithmic);
  /// Leaves room for error bars around the values, and ends on ticks.
  static ChartAxis with_round_ends(const std::vector<double>& values);
  /// Without a `step` between ticks, it chooses a round one.
  static ChartAxis between(double low, double high, double step = 0);

  /// From 0 at the low end to 1 at the high.
  double place(double value) const;
  std::vector<double> ticks() const;

 private:
  bool logarithmic_;
  double low_ = 0;  ///< These two are logarithms if the axis is.
  double high_ = 1;
  double step_ = 0;  ///< Between ticks; 0 to choose one that suits the range.
};

}  // namespace hunch

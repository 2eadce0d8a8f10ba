#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace hunch {

/// A value with its interval.
struct Estimate {
  double value = 0;
  std::optional<std::pair<double, double>> interval = {};
};

struct Point {
  double x;
  double y;
  std::optional<std::pair<double, double>> interval = {};  ///< Of y, drawn as an error bar.
  std::string tooltip = {};  ///< Without one, a dot's tooltip gives its value.
};

struct Series {
  enum class Style : uint8_t { Line, Dots, Both };

  std::string name;   ///< Without one, it is not in the legend.
  size_t colour = 0;  ///< An index into kPalette.
  Style style = Style::Line;
  std::vector<Point> points = {};
  bool dashed = false;  ///< Its line is dashed, and its dots are hollow.

  /// Adds a point over the category with this index.
  void add(size_t category, const Estimate& estimate) {
    points.push_back({static_cast<double>(category), estimate.value, estimate.interval});
  }
};

/// Series over an axis of numbers or a row of categories. Points that an axis cannot show are left
/// out.
struct Chart {
  std::string title;
  std::string x_label = {};
  std::string y_label = {};
  bool log_x = false;
  bool log_y = false;
  /// If there are any, a point's x is an index into them.
  std::vector<std::string> categories = {};
  std::vector<Series> series = {};
  bool percent = false;  ///< The y values are fractions, shown as percentages.
  std::optional<std::pair<double, double>> y_range = {};  ///< By default it fits the values.
  double width = 460;  ///< In the units of the SVG, in which text is 11 high.

  /// A <figure> for html_page(), in the page's light or dark colours.
  std::string to_html() const;
  /// A file of its own, with the title and the legend inside it.
  std::string to_svg() const;
};

}  // namespace hunch

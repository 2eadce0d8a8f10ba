#pragma once

#include <optional>
#include <string>
#include <vector>

namespace hunch {

/// A value with its interval.
struct Estimate {
  double value = 0;
  std::optional<std::pair<double, double>> interval = {};
};

struct Series {
  std::string name;
  size_t colour = 0;  ///< Which of the palette's.
  bool dashed = false;
  std::vector<std::optional<Estimate>> points = {};  ///< One for each category.
};

/// Points with error bars over a row of categories.
struct Chart {
  std::string title;
  std::vector<std::string> categories;
  std::vector<Series> series = {};
  bool percent = false;
  bool joined = false;  ///< The categories are ordered, so lines may join them.

  /// A <figure> with an inline SVG and a legend.
  std::string to_html() const;
};

/// A whole page around `body`, with its styles inside it and nothing loaded from elsewhere.
std::string html_page(std::string_view title, std::string_view body);

}  // namespace hunch

#include "report/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/axis.h"
#include "report/table.h"

namespace hunch {
namespace {

constexpr double kTop = 10;
constexpr double kBottom = 210;

std::string svg_text(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     escape_html(text));
}

std::string grid_line(const std::string& path) {
  return fmt::format(R"(<path stroke="#888" stroke-opacity="0.3" d="{}"/>)", path);
}

const char* colour_of(const Series& series) { return kPalette[series.colour % kPalette.size()]; }

Chart with_points_that_show(Chart chart) {
  for (Series& series : chart.series) {
    std::erase_if(series.points, [&](const Point& p) {
      return !std::isfinite(p.x + p.y) || (chart.log_x && p.x <= 0) || (chart.log_y && p.y <= 0);
    });
  }
  return chart;
}

std::vector<double> coordinates(const Chart& chart, double Point::* which) {
  std::vector<double> values;
  for (const Series& series : chart.series) {
    for (const Point& point : series.points) values.push_back(point.*which);
  }
  return values;
}

ChartAxis x_axis(const Chart& chart) {
  if (chart.categories.empty()) return {coordinates(chart, &Point::x), chart.log_x};
  return ChartAxis::between(-0.5, static_cast<double>(chart.categories.size()) - 0.5);
}

/// Only the values set the range. Error bars may run off it, or one band with a handful of games
/// would flatten the rest.
ChartAxis y_axis(const Chart& chart) {
  if (chart.y_range) {
    const auto [low, high] = *chart.y_range;
    return ChartAxis::between(low, high, (high - low) / 4);
  }
  const std::vector<double> values = coordinates(chart, &Point::y);
  return chart.categories.empty() || chart.log_y ? ChartAxis(values, chart.log_y)
                                                 : ChartAxis::with_round_ends(values);
}

/// The axes and the series of a chart as SVG elements, without its title and legend.
class ChartBody {
 public:
  explicit ChartBody(const Chart& chart)
      : chart_(with_points_that_show(chart)),
        across_(x_axis(chart_)),
        up_(y_axis(chart_)),
        left_(chart.y_label.empty() ? 48 : 56),
        right_(chart.width - (chart.categories.empty() ? 14 : 0)) {}

  double left() const { return left_; }
  double height() const { return kBottom + (slanted() ? 50 : chart_.x_label.empty() ? 24 : 38); }

  std::string draw() const {
    std::string svg = draw_x_axis() + draw_y_axis();
    for (size_t number = 0; number < chart_.series.size(); ++number) svg += draw_series(number);
    return svg;
  }

 private:
  bool slanted() const { return chart_.categories.size() > 6; }
  double x_of(double x) const { return std::lerp(left_, right_, across_.place(x)); }
  double y_of(double y) const {
    return std::lerp(kBottom, kTop, std::clamp(up_.place(y), 0.0, 1.0));
  }

  std::string y_text(double y) const {
    if (chart_.percent) return fmt::format("{:.4g}%", 100 * y);
    return std::abs(y) < 10'000 ? fmt::format("{:.4g}", y) : short_number(y);
  }

  std::string draw_x_axis() const {
    std::string svg;
    for (size_t i = 0; i < chart_.categories.size(); ++i) {
      svg += fmt::format(R"svg(<g transform="translate({:.1f} {}) rotate({})">{}</g>)svg",
                         x_of(static_cast<double>(i)), kBottom + 16, slanted() ? -30 : 0,
                         svg_text(0, 0, slanted() ? "end" : "middle", chart_.categories[i]));
    }
    if (!chart_.categories.empty()) return svg;
    for (const double tick : across_.ticks()) {
      svg += grid_line(fmt::format("M{:.1f} {}V{}", x_of(tick), kTop, kBottom));
      svg += svg_text(x_of(tick), kBottom + 14, "middle", short_number(tick));
    }
    return svg + svg_text((left_ + right_) / 2, kBottom + 30, "middle", chart_.x_label);
  }

  std::string draw_y_axis() const {
    std::string svg;
    for (const double tick : up_.ticks()) {
      svg += grid_line(fmt::format("M{} {:.1f}H{}", left_, y_of(tick), right_));
      svg += svg_text(left_ - 5, y_of(tick) + 4, "end", y_text(tick));
    }
    if (chart_.y_label.empty()) return svg;
    return svg + fmt::format(R"svg(<g transform="rotate(-90)">{}</g>)svg",
                             svg_text(-(kTop + kBottom) / 2, 14, "middle", chart_.y_label));
  }

  std::string draw_series(size_t number) const {
    const Series& series = chart_.series[number];
    // Over a category the series stand side by side, so that their error bars stay apart.
    const double middle = static_cast<double>(chart_.series.size() - 1) / 2;
    const double shift = chart_.categories.empty() ? 0 : 5 * (static_cast<double>(number) - middle);
    std::string svg;
    std::string line;
    for (const Point& point : series.points) {
      const double x = x_of(point.x) + shift;
      line += fmt::format("{:.1f},{:.1f} ", x, y_of(point.y));
      if (point.interval) {
        svg += fmt::format(R"(<path d="M{:.1f} {:.1f}V{:.1f}"/>)", x, y_of(point.interval->first),
                           y_of(point.interval->second));
      }
      if (series.style == Series::Style::Line && series.points.size() > 1) continue;
      const std::string subject = chart_.categories.empty() ? short_number(point.x) : series.name;
      svg += fmt::format(
          R"(<circle cx="{:.1f}" cy="{:.1f}" r="3"><title>{}</title></circle>)", x, y_of(point.y),
          escape_html(point.tooltip.empty() ? subject + ": " + y_text(point.y) : point.tooltip));
    }
    svg = fmt::format(R"(<g stroke="{}" stroke-width="1.5" fill="{}">{}</g>)", colour_of(series),
                      series.dashed ? "none" : colour_of(series), svg);
    if (series.style == Series::Style::Dots) return svg;
    return svg +
           fmt::format(
               R"(<polyline fill="none" stroke="{}" stroke-width="1.5" stroke-dasharray="{}" points="{}"/>)",
               colour_of(series), series.dashed ? "4 3" : "none", line);
  }

  Chart chart_;
  ChartAxis across_;
  ChartAxis up_;
  double left_;
  double right_;
};

std::string_view legend_mark(const Series& series) {
  if (series.style == Series::Style::Line) return series.dashed ? "--" : "—";
  return series.dashed ? "○" : "●";
}

/// The first line is at `y`, which is moved on to the last.
std::string svg_legend(const Chart& chart, double left, double& y) {
  constexpr double kLetterWidth = 6;
  constexpr double kLineHeight = 15;
  std::string svg;
  double x = left;
  for (const Series& series : chart.series) {
    if (series.name.empty()) continue;
    const double width = 28 + kLetterWidth * static_cast<double>(series.name.size());
    if (x > left && x + width > chart.width) {
      x = left;
      y += kLineHeight;
    }
    svg += fmt::format(R"(<path d="M{:.0f} {:.0f}h14" stroke="{}" stroke-width="3"{}/>)", x, y - 4,
                       colour_of(series), series.dashed ? R"( stroke-dasharray="3 2")" : "");
    svg += svg_text(x + 18, y, "start", series.name);
    x += width;
  }
  return svg;
}

}  // namespace

std::string Chart::to_html() const {
  const ChartBody body(*this);
  std::string legend;
  for (const Series& each : series) {
    if (each.name.empty()) continue;
    legend += fmt::format(R"(<span><b style="color:{}">{}</b> {}</span> )", colour_of(each),
                          legend_mark(each), escape_html(each.name));
  }
  return fmt::format(
      R"(<figure><figcaption>{0}</figcaption><svg viewBox="0 0 {1} {2}" role="img" aria-label="{0}" font-size="11" fill="currentColor">{3}</svg><p>{4}</p></figure>)",
      escape_html(title), width, body.height(), body.draw(), legend);
}

std::string Chart::to_svg() const {
  constexpr double kTitleHeight = 20;
  const ChartBody body(*this);
  double last_line = body.height() + 12;
  const std::string legend = svg_legend(*this, body.left(), last_line);
  // It is drawn on white, since a picture in someone else's page cannot know the colours around it.
  // The title stands above the body's origin.
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 {4} {0} {1}" role="img" aria-label="{2}" )"
      R"(font-family="sans-serif" font-size="11" fill="#222" style="color:#222">)"
      R"(<rect y="{4}" width="{0}" height="{1}" fill="#fff"/><text x="{3}" y="-2" font-weight="600">{2}</text>{5}</svg>)",
      width, kTitleHeight + last_line + 10, escape_html(title), body.left(), -kTitleHeight,
      body.draw() + legend);
}

}  // namespace hunch

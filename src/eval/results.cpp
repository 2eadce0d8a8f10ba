#include "eval/results.h"

#include <fmt/format.h>

#include "report/chart.h"
#include "report/page.h"
#include "report/table.h"
#include "util/text.h"

namespace hunch {
namespace {

/// One subject's figures, or their differences from the first subject's.
struct View {
  const Measurement& measurement;
  const Tally& tally;
  size_t subject;
  bool difference = false;

  std::optional<Estimate> at(GroupId group, const Figure& figure) const {
    return difference ? tally.difference(subject, group, figure)
                      : tally.estimate(subject, group, figure);
  }

  std::string title() const {
    const std::string& name = measurement.subjects[subject].name;
    return difference ? fmt::format("{} minus {}", name, measurement.subjects[0].name) : name;
  }

  /// Empty for a difference and for a baseline.
  std::string policy_line() const {
    const auto& policy = measurement.subjects[subject].policy;
    return policy && !difference ? fmt::format("Move policy: {}.\n", policy->summary) : "";
  }
};

Json subject_json(const Subject& subject) {
  return {{"model", subject.name}, {"move_policy", subject.policy ? subject.policy->json : Json()}};
}

Json group_json(const View& view, GroupId group) {
  Json json = {{view.measurement.counted, view.tally.positions(view.subject, group)}};
  json[view.measurement.units] = view.tally.games(view.subject, group);
  Json intervals = Json::object();
  for (const Figure& figure : view.measurement.figures) {
    const auto estimate = view.at(group, figure);
    json[figure.key] = estimate ? Json(estimate->value) : Json();
    if (estimate && estimate->interval)
      intervals[figure.key] = {estimate->interval->first, estimate->interval->second};
  }
  json["ci95"] = intervals;
  return json;
}

Json view_json(const View& view) {
  Json json = Json::object();
  for (size_t b = 0; b < view.measurement.breakdowns.size(); ++b) {
    const Breakdown& breakdown = view.measurement.breakdowns[b];
    Json& groups = breakdown.key.empty() ? json : json[breakdown.key] = Json::object();
    for (size_t g = 0; g < breakdown.groups.size(); ++g) {
      if (breakdown.key.empty() || view.tally.positions(view.subject, {b, g}) > 0)
        groups[breakdown.groups[g]] = group_json(view, {b, g});
    }
  }
  return json;
}

std::string label_of(std::string group) {
  std::ranges::replace(group, '_', ' ');
  return group == "maia protocol" ? "Maia protocol" : group;
}

std::string format_estimate(const std::optional<Estimate>& estimate, const Figure& figure,
                            bool difference) {
  if (!estimate) return "-";
  const bool percent = figure.unit == Figure::Unit::Percent;
  const double factor = percent ? 100 : 1;
  const int digits = figure.unit == Figure::Unit::Fine                     ? 3
                     : figure.unit == Figure::Unit::Plain && !figure.ratio ? 1
                                                                           : 2;
  std::string text = fmt::format("{}{:.{}f}{}", difference && estimate->value >= 0 ? "+" : "",
                                 factor * estimate->value, digits, percent ? "%" : "");
  if (!estimate->interval) return text;
  const auto [low, high] = *estimate->interval;
  const auto [near, far] = std::minmax({estimate->value - low, high - estimate->value});
  constexpr double kLopsided = 1.3;
  if (std::isfinite(far) && far <= kLopsided * near)
    return fmt::format("{} ±{:.{}f}", text, factor * far, digits);
  const auto end = [&](double value) {
    return std::isfinite(value) ? fmt::format("{:.{}f}", factor * value, digits)
           : value > 0          ? "∞"
                                : "-∞";
  };
  return fmt::format("{} ({} to {})", text, end(low), end(high));
}

Table view_table(const View& view) {
  const Measurement& measurement = view.measurement;
  Table table{{{"", measurement.counted}}};
  // A figure that does not apply to this subject gets no column.
  std::vector<Figure> figures = measurement.figures;
  std::erase_if(figures, [&](const Figure& figure) {
    return !figure.in_table ||
           (view.tally.positions(view.subject, {0, 0}) > 0 && !view.at({0, 0}, figure));
  });
  for (const Figure& figure : figures) table.rows[0].push_back(figure.title);
  for (size_t b = 0; b < measurement.breakdowns.size(); ++b) {
    const Breakdown& breakdown = measurement.breakdowns[b];
    bool titled = b == 0;
    for (size_t g = 0; g < breakdown.groups.size(); ++g) {
      const uint64_t positions = view.tally.positions(view.subject, {b, g});
      if (positions == 0) continue;
      if (!std::exchange(titled, true))
        table.rows.emplace_back(table.rows[0].size())[0] = breakdown.title;
      auto& row = table.rows.emplace_back();
      row = {(b == 0 ? "" : "  ") + label_of(breakdown.groups[g]), with_commas(positions)};
      for (const Figure& figure : figures)
        row.push_back(format_estimate(view.at({b, g}, figure), figure, view.difference));
    }
  }
  return table;
}

std::vector<View> views_of(const Measurement& measurement, const Tally& tally) {
  std::vector<View> views;
  for (size_t subject = 0; subject < measurement.subjects.size(); ++subject) {
    views.push_back({measurement, tally, subject});
    if (subject > 0) views.push_back({measurement, tally, subject, true});
  }
  return views;
}

/// Whether a figure is drawn in another's chart, as its reference, or is only their ratio.
bool has_own_chart(const Measurement& measurement, const Figure& figure) {
  return !figure.ratio && std::ranges::none_of(measurement.figures, [&](const Figure& other) {
    return other.reference == figure.column;
  });
}

/// The first group of each category that some subject has a position in.
std::vector<GroupId> categories_of(const Measurement& measurement, const Tally& tally, size_t b) {
  const Breakdown& breakdown = measurement.breakdowns[b];
  std::vector<GroupId> groups;
  for (size_t g = 0; g < breakdown.groups.size(); ++g) {
    const size_t first = g - g % breakdown.series;
    for (size_t subject = 0; subject < measurement.subjects.size(); ++subject) {
      if (tally.positions(subject, {b, g}) > 0 && (groups.empty() || groups.back().group != first))
        groups.push_back({b, first});
    }
  }
  return groups;
}

Chart make_chart(const Measurement& measurement, const Tally& tally, size_t b,
                 const Figure& figure) {
  const Breakdown& breakdown = measurement.breakdowns[b];
  Chart chart{.title = figure.title, .percent = figure.unit == Figure::Unit::Percent};
  // Any more could not be read. The table has them all.
  constexpr size_t kMostUnordered = 16;
  std::vector<GroupId> groups = categories_of(measurement, tally, b);
  if (!breakdown.ordered && groups.size() > kMostUnordered) groups.resize(kMostUnordered);
  for (const GroupId group : groups) {
    const std::string& name = breakdown.groups[group.group];
    chart.categories.push_back(label_of(name.substr(0, name.find(','))));
  }
  const auto add = [&](Series series, size_t subject, const Figure& shown, size_t part = 0) {
    series.style = breakdown.ordered ? Series::Style::Both : Series::Style::Dots;
    for (size_t i = 0; i < groups.size(); ++i) {
      if (const auto estimate = tally.estimate(subject, {b, groups[i].group + part}, shown))
        series.add(i, *estimate);
    }
    if (!series.points.empty()) chart.series.push_back(std::move(series));
  };
  if (breakdown.series > 1) {
    chart.title += " of " + measurement.subjects[0].name;
    for (size_t part = 0; part < breakdown.series; ++part) {
      const std::string& name = breakdown.groups[part];
      add({name.substr(name.find(',') + 2), part}, 0, figure, part);
    }
    return chart;
  }
  for (size_t subject = 0; subject < measurement.subjects.size(); ++subject)
    add({measurement.subjects[subject].name, subject}, subject, figure);
  if (figure.reference) {
    const Figure& reference =
        *std::ranges::find(measurement.figures, *figure.reference, &Figure::column);
    add({.name = reference.title, .colour = 6, .dashed = true}, 0, reference);
  }
  return chart;
}

/// The first figure of every subject side by side, by the first breakdown after the top-level one.
std::string overview_text(const Measurement& measurement, const Tally& tally) {
  const Figure& figure = measurement.figures[0];
  const Breakdown& breakdown = measurement.breakdowns[1];
  Table table{{{""}}};
  const std::vector<GroupId> groups = categories_of(measurement, tally, 1);
  for (const GroupId group : groups)
    table.rows[0].push_back(label_of(breakdown.groups[group.group]));
  for (size_t subject = 0; subject < measurement.subjects.size(); ++subject) {
    table.rows.push_back({measurement.subjects[subject].name});
    for (const GroupId group : groups) {
      const auto estimate = tally.estimate(subject, group, figure);
      table.rows.back().push_back(
          estimate ? format_estimate(Estimate{estimate->value}, figure, false) : "-");
    }
  }
  return fmt::format("\n{}: {}\n{}", breakdown.title, figure.title, table.to_text());
}

std::string about_intervals(const Measurement& measurement) {
  return fmt::format("Intervals are 95%, and take only the {} to be independent.",
                     measurement.units);
}

}  // namespace

Json results_json(const Measurement& measurement, const Tally& tally) {
  Json json = subject_json(measurement.subjects[0]);
  json.update(view_json({measurement, tally, 0}));
  json["others"] = Json::array();
  for (size_t subject = 1; subject < measurement.subjects.size(); ++subject) {
    Json other = subject_json(measurement.subjects[subject]);
    other.update(view_json({measurement, tally, subject}));
    other["difference"] = view_json({measurement, tally, subject, true});
    json["others"].push_back(std::move(other));
  }
  return json;
}

std::string results_text(const Measurement& measurement, const Tally& tally) {
  std::string text;
  for (const View& view : views_of(measurement, tally)) {
    text += fmt::format("\n{}\n{}{}", view.title(), view.policy_line(), view_table(view).to_text());
  }
  if (measurement.subjects.size() > 2) text += overview_text(measurement, tally);
  return fmt::format("{}\n{}\n", text, about_intervals(measurement));
}

std::string results_html(const Measurement& measurement, const Tally& tally,
                         std::span<const std::string> notes) {
  std::string body;
  for (const std::string& paragraph : notes)
    body += fmt::format("<p>{}</p>\n", escape_html(paragraph));
  for (const auto& [name, policy] : measurement.subjects) {
    if (!policy) continue;
    body += fmt::format("<p>Move policy of {}: {}.</p>\n", escape_html(name),
                        escape_html(policy->summary));
  }
  body += fmt::format("<p>{}</p>\n", about_intervals(measurement));
  for (size_t b = 0; b < measurement.breakdowns.size(); ++b) {
    std::string charts;
    for (const Figure& figure : measurement.figures) {
      if (!has_own_chart(measurement, figure)) continue;
      const Chart chart = make_chart(measurement, tally, b, figure);
      if (!chart.series.empty() && chart.categories.size() > 1) charts += chart.to_html() + '\n';
    }
    if (b == 0) {
      for (const View& view : views_of(measurement, tally)) {
        body += fmt::format("<details{}><summary>{}</summary>{}</details>\n",
                            view.subject == 0 ? " open" : "", escape_html(view.title()),
                            view_table(view).to_html());
      }
    } else if (!charts.empty()) {
      body += fmt::format("<h2>{}</h2>\n<section>{}</section>\n",
                          escape_html(measurement.breakdowns[b].title), charts);
    }
  }
  return html_page(measurement.title, body);
}

}  // namespace hunch

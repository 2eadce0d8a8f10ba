#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "data/records/bands.h"
#include "sweep/findings.h"
#include "util/text.h"

namespace hunch {
namespace {

bool is_share(std::string_view metric) {
  return metric.starts_with("top1") || metric.ends_with("accuracy");
}

std::vector<double> values_of(const Variant& variant, const std::string& metric) {
  std::vector<double> values;
  for (const Json& test : variant.tests) {
    if (test.value(metric, Json()).is_number()) values.push_back(test[metric]);
  }
  return values;
}

bool within_noise(const Estimate& difference) {
  return difference.interval && difference.interval->first <= 0 && difference.interval->second >= 0;
}

std::string cell(const Estimate& estimate, std::string_view metric, bool difference) {
  const double scale = is_share(metric) ? 100 : 1;
  const int digits = is_share(metric) ? 1 : 3;
  std::string text =
      fmt::format("{}{:.{}f}{}", difference && estimate.value >= 0 ? "+" : "",
                  scale * estimate.value, digits, is_share(metric) && !difference ? "%" : "");
  if (estimate.interval)
    text += fmt::format(" ±{:.{}f}", scale * (estimate.interval->second - estimate.value), digits);
  return difference && within_noise(estimate) ? text + " ~" : text;
}

/// The first row shows means. The others show means too or, with `differences`, how they differ
/// from the first.
Table table_of(std::span<const Variant> variants, std::span<const std::string> metrics,
               bool differences) {
  Table table{{{"variant", "seeds"}}};
  for (const std::string& metric : metrics)
    table.rows[0].push_back(metric.substr(metric.find('@') + 1));
  for (const Variant& variant : variants) {
    auto& row = table.rows.emplace_back();
    row = {variant.name, std::to_string(variant.tests.size())};
    for (const std::string& metric : metrics) {
      const std::vector<double> own = values_of(variant, metric);
      const std::vector<double> base = values_of(variants[0], metric);
      const bool relative = differences && &variant != variants.data();
      row.push_back(
          own.empty() || (relative && base.empty())
              ? ""
              : cell(relative ? difference_of_means(own, base) : mean_of(own), metric, relative));
    }
  }
  return table;
}

Json json_of(const Variant& variant, const Variant& base, const std::set<std::string>& metrics) {
  Json json = {{"name", variant.name}, {"seeds", variant.tests.size()}};
  for (const std::string& metric : metrics) {
    const std::vector<double> own = values_of(variant, metric);
    if (own.empty()) continue;
    json["means"][metric] = estimate_json(mean_of(own));
    if (&variant == &base || values_of(base, metric).empty()) continue;
    const Estimate difference = difference_of_means(own, values_of(base, metric));
    Json& entry = json["against_first"][metric] = estimate_json(difference);
    entry["within_noise"] = difference.interval ? Json(within_noise(difference)) : Json();
  }
  return json;
}

void add_axis(std::span<const Variant> variants, size_t axis, const std::string& metric,
              Findings& findings) {
  const std::string& key = variants[0].place[axis].first;
  Chart chart = {fmt::format("Test {} by {}", metric, key), key, metric, true};
  for (const Variant& variant : variants) {
    const std::vector<double> values = values_of(variant, metric);
    if (!variant.place[axis].second.is_number()) return;
    if (values.empty()) continue;
    std::string rest;
    for (const auto& [other, value] : variant.place) {
      if (other == key) continue;
      rest += (rest.empty() ? "" : ", ") +
              (value.is_string() ? value.get<std::string>() : other + " " + to_text(value));
    }
    auto series = std::ranges::find(chart.series, rest, &Series::name);
    if (series == chart.series.end())
      series = chart.series.insert(series, {rest, chart.series.size(), Series::Style::Both});
    series->points.push_back({variant.place[axis].second, mean_of(values).value});
    chart.log_x = chart.log_x && series->points.back().x > 0;
  }
  Table table{{{"with", "best " + key, metric}}};
  for (Series& series : chart.series) {
    std::ranges::sort(series.points, {}, &Point::x);
    const Point best = std::ranges::min(
        series.points, {}, [&](const Point& p) { return is_share(metric) ? -p.y : p.y; });
    const bool edge = best.x == series.points.front().x || best.x == series.points.back().x;
    table.rows.push_back({series.name, fmt::format("{:g}{}", best.x, edge ? " (at the edge)" : ""),
                          cell({best.y}, metric, false)});
    findings.json["best"][key].push_back(
        {{"with", series.name}, {"value", best.x}, {metric, best.y}, {"at_the_edge", edge}});
  }
  findings.charts.emplace_back(key, std::move(chart));
  findings.tables.emplace_back("The best " + key, std::move(table));
}

}  // namespace

Findings compare_variants(std::span<const Variant> variants, const std::string& metric) {
  Findings findings;
  std::set<std::string> metrics;
  for (const Variant& variant : variants) {
    for (const Json& test : variant.tests) {
      for (const auto& item : test.items()) metrics.insert(item.key());
    }
  }
  for (const Variant& variant : variants)
    findings.json["variants"].push_back(json_of(variant, variants[0], metrics));

  std::vector<std::string> main = {metric};
  for (const char* usual : {"policy_loss", "top1", "puzzle_accuracy"}) {
    if (usual != metric && metrics.contains(usual)) main.emplace_back(usual);
  }
  findings.tables.emplace_back("Means over the seeds, with 95% intervals",
                               table_of(variants, main, false));
  const std::string against = "against the first variant; ~ is within the seeds' noise";
  if (variants.size() > 1)
    findings.tables.emplace_back("Differences " + against, table_of(variants, main, true));
  for (const std::string_view kind : {"policy_loss", "top1"}) {
    std::vector<std::string> bands;
    for (const std::string_view band : kBandNames) {
      if (const auto name = fmt::format("{}@{}", kind, band); metrics.contains(name))
        bands.push_back(name);
    }
    if (bands.size() > 1) {
      findings.tables.emplace_back(fmt::format("{} by the mover's rating, {}", kind, against),
                                   table_of(variants, bands, true));
    }
  }
  for (size_t axis = 0; axis < variants[0].place.size(); ++axis)
    add_axis(variants, axis, metric, findings);
  return findings;
}

}  // namespace hunch

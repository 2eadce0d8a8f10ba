#include "sweep/curves.h"

#include <algorithm>
#include <sstream>

#include "util/error.h"
#include "util/text.h"

namespace hunch {
namespace {

constexpr std::string_view kLogName = "metrics.jsonl";
constexpr std::string_view kValidation = "validation/";

std::vector<fs::path> runs_in(const fs::path& path) {
  if (!fs::exists(path)) fail("{} does not exist", path.string());
  if (path.filename() == kLogName) return {fs::absolute(path).parent_path()};
  if (fs::exists(path / kLogName)) return {path};
  std::vector<fs::path> found;
  for (const fs::path& folder : {path, path / "runs"}) {
    if (!fs::is_directory(folder)) continue;
    for (const auto& entry : fs::directory_iterator(folder)) {
      if (fs::exists(entry.path() / kLogName)) found.push_back(entry.path());
    }
  }
  if (found.empty())
    fail("{} is not a run, nor a folder of runs: it has no {}", path.string(), kLogName);
  std::ranges::sort(found);
  return found;
}

/// Averages neighbouring points, so that a long run's page stays small and its noise does not hide
/// other runs.
std::vector<Point> thinned(const std::vector<Point>& points) {
  constexpr size_t kMostPoints = 200;
  const size_t each = (points.size() + kMostPoints - 1) / kMostPoints;
  std::vector<Point> means;
  for (size_t first = 0; first < points.size(); first += each) {
    const auto some = std::span(points).subspan(first, std::min(each, points.size() - first));
    Point& mean = means.emplace_back(Point{some.back().x, 0});
    for (const Point& point : some) mean.y += point.y / static_cast<double>(some.size());
  }
  return means;
}

}  // namespace

std::vector<Point> RunLog::curve(const std::string& x, const std::string& metric) const {
  const Json::json_pointer pointer("/" + metric);
  std::vector<Point> points;
  for (const Json& line : lines) {
    if (line.contains(pointer) && line[pointer].is_number() && line.value(x, Json()).is_number())
      points.push_back({line[x], line[pointer]});
  }
  return points;
}

RunLog read_run_log(const fs::path& folder, std::string name) {
  RunLog log = {std::move(name), {}};
  std::istringstream text(read_file(folder / kLogName));
  int number = 1;
  for (std::string line; std::getline(text, line); ++number) {
    try {
      if (trim(line).empty()) continue;
      Json parsed = parse_json(line);
      if (!parsed.is_object()) fail("it is not an object");
      log.lines.push_back(std::move(parsed));
    } catch (const Error& error) {
      if (!text.eof()) fail("{}:{}: {}", (folder / kLogName).string(), number, error.what());
    }
  }
  return log;
}

std::vector<RunLog> read_run_logs(std::span<const fs::path> paths) {
  std::vector<fs::path> folders;
  for (const fs::path& path : paths) {
    for (const fs::path& run : runs_in(path)) folders.push_back(fs::canonical(run));
  }
  std::vector<RunLog> logs;
  for (const fs::path& folder : folders) {
    const bool unique = std::ranges::count(folders, folder.filename(), &fs::path::filename) == 1;
    logs.push_back(
        read_run_log(folder, (unique ? folder.filename() : fs::proximate(folder)).string()));
  }
  return logs;
}

std::vector<std::string> logged_metrics(std::span<const RunLog> runs) {
  std::vector<std::string> names;
  for (const RunLog& run : runs) {
    for (const Json& line : run.lines) {
      const Json flat = line.flatten();
      for (const auto& [pointer, value] : flat.items()) {
        const std::string name = pointer.substr(pointer.empty() ? 0 : 1);
        const bool axis = name == "step" || name == "positions" || name == "seconds";
        if (value.is_number() && !axis && std::ranges::count(names, name) == 0)
          names.push_back(name);
      }
    }
  }
  std::ranges::stable_sort(names, {}, [](std::string_view name) {
    if (name.starts_with(kValidation)) name.remove_prefix(kValidation.size());
    return name == "loss" ? 0 : name == "top1" ? 1 : name.ends_with("loss") ? 2 : 3;
  });
  return names;
}

Chart overlay(std::span<const RunLog> runs, const std::string& x, const std::string& metric) {
  Chart chart = {.title = metric, .x_label = x, .y_label = metric.substr(metric.find('/') + 1)};
  const auto style = metric.starts_with(kValidation) ? Series::Style::Both : Series::Style::Line;
  for (size_t i = 0; i < runs.size(); ++i) {
    if (const auto points = runs[i].curve(x, metric); !points.empty())
      chart.series.push_back({runs[i].name, i, style, thinned(points)});
  }
  return chart;
}

}  // namespace hunch

#include "sweep/sweep_file.h"

#include <set>

#include "util/settings.h"
#include "util/toml.h"

namespace hunch {
namespace {

constexpr size_t kMostRuns = 10'000;

struct Header {
  std::string title;
  std::string preset = "hunch";
  std::vector<std::string> data;
  std::vector<std::string> test;
  std::vector<double> seeds = {0};
  std::string metric = "loss";
  bool laws = false;

  void fields(auto&& field) {
    field("title", title, "Of the report");
    field("preset", preset, "What every run starts from");
    field("data", data, "To train on, from the file's folder");
    field("test", test, "To measure on; by default the held-out part of the data");
    field("seeds", seeds, "Each point of the grid runs once with each");
    field("metric", metric, "Of the last validation");
    field("laws", laws, "Fit scaling laws, to runs that see each position once");
  }
};

using Entries = std::vector<std::pair<std::string, Json>>;

/// The values of nested tables, under keys with dots.
void flatten(const Json& table, const std::string& prefix, Entries& entries) {
  for (const auto& [key, value] : table.items()) {
    if (value.is_object()) {
      flatten(value, prefix + key + ".", entries);
    } else {
      entries.emplace_back(prefix + key, value);
    }
  }
}

Entries entries_of(const Json& table, std::string_view name) {
  if (!table.is_object()) fail("{} must be a table", name);
  Entries entries;
  flatten(table, "", entries);
  return entries;
}

std::string for_folder(const Json& value) {
  std::string text = value.is_string() ? value.get<std::string>() : to_text(value);
  std::erase(text, '"');
  constexpr std::string_view kPlain = ".-_+=";
  std::ranges::replace_if(
      text,
      [&](char c) {
        return !is_letter(c) && !is_digit(c) && kPlain.find(c) == std::string_view::npos;
      },
      '-');
  return text;
}

void assign(const std::string& key, const Json& value, GridPoint& point) {
  if (key == "train.seed") fail("seeds go in the list `seeds`, not in train.seed");
  if (key != "preset") {
    point.assignments.push_back(fmt::format("{}={}", key, to_text(value)));
  } else if (value.is_string()) {
    point.preset = value;
  } else {
    fail("preset must be a name, not {}", to_text(value));
  }
}

/// A value of the key `axis`, or a table of settings that go together.
GridPoint moved_along(GridPoint point, const std::string& axis, Json value) {
  if (!point.name.empty()) point.name += ',';
  if (!value.is_object()) {
    assign(axis, value, point);
    point.name += for_folder(axis.substr(axis.rfind('.') + 1)) + "=" + for_folder(value);
    point.place.emplace_back(axis, value);
    return point;
  }
  if (!value.value("name", Json()).is_string()) fail("each table of grid.{} needs a name", axis);
  point.name += for_folder(value["name"]);
  point.place.emplace_back(axis, value["name"]);
  value.erase("name");
  for (const auto& [key, setting] : entries_of(value, axis)) assign(key, setting, point);
  return point;
}

std::vector<GridPoint> expand(const GridPoint& origin, const Json& grid) {
  std::vector<GridPoint> points = {origin};
  for (const auto& [axis, values] : entries_of(grid, "grid")) {
    if (!values.is_array() || values.empty()) fail("grid.{} must be a list of values", axis);
    if (points.size() * values.size() > kMostRuns) fail("the grid has over {} points", kMostRuns);
    std::vector<GridPoint> next;
    for (const GridPoint& point : points) {
      for (const Json& value : values) next.push_back(moved_along(point, axis, value));
    }
    points = std::move(next);
  }
  std::set<std::string> names;
  for (GridPoint& point : points) {
    if (point.name.empty()) point.name = "base";
    if (!names.insert(point.name).second) fail("the grid has {} twice", point.name);
  }
  return points;
}

Json take(Json& table, const char* key) {
  Json value = table.value(key, Json::object());
  table.erase(key);
  return value;
}

void assign_paths(const std::string& key, std::span<const fs::path> given,
                  std::span<const std::string> in_file, const fs::path& home, GridPoint& point) {
  Json paths = Json::array();
  for (const fs::path& path : given)
    paths.push_back(fs::absolute(path).lexically_normal().string());
  for (size_t i = 0; given.empty() && i < in_file.size(); ++i)
    paths.push_back((home / in_file[i]).lexically_normal().string());
  if (!paths.empty()) assign(key, paths, point);
}

SweepPlan plan_of(Json file, const SweepRequest& request) {
  const Json fixed = take(file, "set");
  const Json grid = take(file, "grid");
  for (const char* key : {"data", "test"}) {
    if (file.value(key, Json()).is_string()) file[key] = Json::array({file[key]});
  }
  // These two keys are added so that a misspelt table gets them as suggestions too.
  Header header;
  Json known = write_settings(header);
  known.update({{"set", 0}, {"grid", 0}});
  detail::check_keys(file, "", known);
  read_settings(file, header);

  SweepPlan plan = {header.title.empty() ? request.file.stem().string() : header.title,
                    header.metric,
                    header.laws,
                    {},
                    {}};
  for (const double seed : header.seeds) {
    if (seed < 0 || seed > 0x1p53 || seed != std::floor(seed) ||
        std::ranges::count(header.seeds, seed) > 1)
      fail("seeds must be different whole numbers from 0 up");
    plan.seeds.push_back(static_cast<int64_t>(seed));
  }
  if (plan.seeds.empty()) fail("seeds is empty");

  const fs::path home = fs::absolute(request.file).parent_path();
  GridPoint origin = {"", {}, header.preset, {"train.by_band=true"}};
  if (plan.laws) {
    assign("data.single_pass", true, origin);
    // Long and short runs must be measured on the same positions.
    assign("train.final_validation_positions", 0, origin);
  }
  assign_paths("data.paths", request.data, header.data, home, origin);
  assign_paths("data.test", request.test, header.test, home, origin);
  for (const auto& [key, value] : entries_of(fixed, "set")) assign(key, value, origin);
  plan.points = expand(origin, grid);
  for (GridPoint& point : plan.points) {
    point.assignments.insert(point.assignments.end(), request.assignments.begin(),
                             request.assignments.end());
    if (fs::path(point.preset).has_extension()) point.preset = (home / point.preset).string();
  }
  return plan;
}

}  // namespace

SweepPlan read_sweep(const SweepRequest& request) {
  Json file = read_toml(request.file);
  try {
    return plan_of(std::move(file), request);
  } catch (const Error& error) {
    fail("{}: {}", request.file.string(), error.what());
  }
}

}  // namespace hunch

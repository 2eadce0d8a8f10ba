#include "sweep/reproduction/figures.h"

#include <cmath>

namespace hunch {
namespace {

const Json* part_of(const Json* whole, std::string_view key) {
  if (whole == nullptr) return nullptr;
  if (whole->is_object()) return whole->contains(key) ? &(*whole)[std::string(key)] : nullptr;
  const auto index = parse_number<int>(key);
  const auto size = std::ssize(*whole);
  if (!whole->is_array() || !index || *index >= size || *index < -size) return nullptr;
  return &(*whole)[(*index + size) % size];
}

/// An end that is null is open.
std::optional<std::pair<double, double>> interval_in(const Json* ends) {
  if (ends == nullptr || !ends->is_array() || ends->size() != 2) return std::nullopt;
  const auto end = [&](size_t i, double open) {
    return (*ends)[i].is_number() ? (*ends)[i].get<double>() : open;
  };
  return std::pair{end(0, -HUGE_VAL), end(1, HUGE_VAL)};
}

}  // namespace

bool is_figure(const Json& cell) {
  return cell.is_string() && cell.get_ref<const std::string&>().starts_with('@');
}

std::string step_of_figure(std::string_view figure) {
  const size_t slash = figure.find('/');
  if (!figure.starts_with('@') || slash == std::string_view::npos) return "";
  return std::string(figure.substr(1, slash - 1));
}

std::optional<Estimate> StepResults::find(const std::string& figure) const {
  const auto step = printed.find(step_of_figure(figure));
  if (step == printed.end()) return std::nullopt;
  const std::vector<std::string_view> keys = split_at(figure, '/');
  const Json* group = &step->second;
  for (size_t i = 1; i + 1 < keys.size(); ++i) group = part_of(group, keys[i]);
  const std::string key(keys.back());

  // Measurements, matches and fits each have their own place for an interval.
  const Json* value = part_of(group, key);
  const Json* ends = part_of(part_of(group, "ci95"), key);
  if (ends == nullptr) ends = part_of(group, key + "_ci95");
  if (value != nullptr && value->is_object()) {
    ends = part_of(value, "ci95");
    value = part_of(value, "value");
  }
  if (value != nullptr && value->is_boolean()) return Estimate{*value == true ? 1.0 : 0.0};
  if (value == nullptr || !value->is_number()) return std::nullopt;
  return Estimate{value->get<double>(), interval_in(ends)};
}

std::string StepResults::why_missing(const std::string& figure) const {
  const auto step = skipped.find(step_of_figure(figure));
  return step != skipped.end() ? step->second : "the data gives no " + figure.substr(1);
}

std::optional<std::string> StepResults::why_unmet(const Requirement& requirement) const {
  if (requirement.figure.empty()) return std::nullopt;
  if (skipped.contains(step_of_figure(requirement.figure))) return why_missing(requirement.figure);
  if (find(requirement.figure).value_or(Estimate{}).value >= requirement.least) return std::nullopt;
  return requirement.otherwise.empty()
             ? fmt::format("{} is under {}", requirement.figure.substr(1), requirement.least)
             : requirement.otherwise;
}

ShownAs unit_named(std::string_view name) {
  constexpr std::array<std::string_view, 4> kNames = {"plain", "whole", "percent", "points"};
  return static_cast<ShownAs>(index_of_name("unit", name, kNames));
}

std::string figure_text(const Estimate& estimate, ShownAs unit) {
  const auto number = [unit](double value) -> std::string {
    if (std::isinf(value)) return value > 0 ? "∞" : "-∞";
    switch (unit) {
      case ShownAs::Whole: return fmt::format("{:.0f}", value);
      case ShownAs::Percent: return fmt::format("{:.1f}", 100 * value);
      case ShownAs::Points: return fmt::format("{:+.1f}", 100 * value);
      case ShownAs::Plain: break;
    }
    return fmt::format("{:.3f}", value);
  };
  const char* suffix = unit == ShownAs::Percent ? "%" : unit == ShownAs::Points ? " points" : "";
  std::string text = number(estimate.value) + suffix;
  if (const auto& ends = estimate.interval)
    text += fmt::format(" ({} to {})", number(ends->first), number(ends->second));
  return text;
}

}  // namespace hunch

#include "eval/tally.h"

#include <algorithm>
#include <boost/math/tools/roots.hpp>
#include <cmath>

namespace hunch {
namespace {

bool is_share_figure(const Figure& figure) {
  return figure.unit == Figure::Unit::Percent && figure.transform == nullptr;
}

/// A quantity with no bound is taken to reach this many times beyond all that was seen of it: the
/// fewer the positions, the further.
double beyond(uint64_t positions) { return 1.5 + 10 / static_cast<double>(positions); }

}  // namespace

Tally::Tally(size_t subjects, size_t columns, bool one_outcome_a_game)
    : columns_(columns),
      one_outcome_a_game_(one_outcome_a_game),
      largest_(columns),
      widest_gap_(columns),
      differs_(subjects) {}

void Tally::add_game(std::span<const Observation> observations) {
  note_values(observations);
  const size_t width = 2 * columns_;
  // By group: for each subject in turn, each column's sum and count.
  std::map<std::pair<size_t, size_t>, std::vector<double>> sums;
  const auto cell_at = [&](const Key& key) -> Cell& {
    const auto found = cells_.find(key);
    return (found != cells_.end() ? found : cells_.emplace(key, Cell{GameSums(width)}).first)
        ->second;
  };
  for (const Observation& observation : observations) {
    for (const auto [breakdown, group] : observation.groups) {
      ++cell_at({observation.subject, breakdown, group}).positions;
      std::vector<double>& all = sums[{breakdown, group}];
      all.resize(differs_.size() * width);
      for (size_t column = 0; column < columns_; ++column) {
        if (std::isnan(observation.values[column])) continue;
        all[observation.subject * width + 2 * column] += observation.values[column];
        ++all[observation.subject * width + 2 * column + 1];
      }
    }
  }
  std::vector<double> pair(2 * width);
  for (const auto& [group, all] : sums) {
    std::ranges::copy(std::span(all).first(width), pair.data() + width);
    for (size_t subject = 0; subject < differs_.size(); ++subject) {
      const auto own = std::span(all).subspan(subject * width, width);
      std::ranges::copy(own, pair.data());
      Cell& cell = cell_at({subject, group.first, group.second});
      cell.sums.add(pair);
      if (std::ranges::max(own) > 0) ++cell.games;
    }
  }
}

void Tally::note_values(std::span<const Observation> observations) {
  constexpr double kRounding = 1e-9;
  const Observation* first = nullptr;
  for (const Observation& observation : observations) {
    if (observation.subject == 0) first = &observation;
    for (size_t column = 0; column < columns_; ++column) {
      const double value = observation.values[column];
      if (std::isnan(value)) continue;
      largest_[column] = std::max(largest_[column], value);
      has_fractions_ = has_fractions_ || value != std::round(value);
      const double gap = first == nullptr ? 0 : std::abs(value - first->values[column]);
      if (first == nullptr || gap > kRounding) differs_[observation.subject] = true;
      widest_gap_[column] = std::fmax(widest_gap_[column], gap);
    }
  }
}

const Tally::Cell* Tally::find(size_t subject, GroupId group) const {
  const auto found = cells_.find({subject, group.breakdown, group.group});
  return found == cells_.end() ? nullptr : &found->second;
}

uint64_t Tally::positions(size_t subject, GroupId group) const {
  const Cell* cell = find(subject, group);
  return cell == nullptr ? 0 : cell->positions;
}

uint64_t Tally::games(size_t subject, GroupId group) const {
  const Cell* cell = find(subject, group);
  return cell == nullptr ? 0 : cell->games;
}

double Tally::most_of(const Figure& figure, const Cell& cell) const {
  if (is_share_figure(figure)) return 1;
  const double seen =
      std::max(largest_[figure.column], largest_[figure.reference.value_or(figure.column)]);
  return std::max(1.0, seen <= 1 ? 1 : beyond(cell.positions) * seen);
}

std::optional<Estimate> Tally::mean(const Cell& cell, const MeanOf& of) const {
  const double value = cell.sums.value(of);
  if (!std::isfinite(value)) return std::nullopt;
  return Estimate{value, cell.sums.interval(of, one_outcome_a_game_)};
}

/// By Fieller's method: the interval holds each ratio r for which `above` less r times the
/// reference could be zero.
std::optional<Estimate> Tally::ratio(const Cell& cell, const MeanOf& above,
                                     const Figure& figure) const {
  Estimate estimate{cell.sums.value(above) / cell.sums.value({{{*figure.reference, 1}}})};
  if (!std::isfinite(estimate.value)) return std::nullopt;
  const auto excess = [&](double r) {
    MeanOf rest = above;
    rest.terms.push_back({*figure.reference, -r});
    if (rest.range) rest.range->first = -std::max(r, 0.0) * most_of(figure, cell);
    return cell.sums.interval(rest, one_outcome_a_game_);
  };
  if (!excess(estimate.value)) return estimate;
  const auto bound = [&](double sign) {
    constexpr double kFar = 1e4;
    const auto gap = [&](double r) { return sign > 0 ? excess(r)->second : -excess(r)->first; };
    const double far = estimate.value + sign * kFar;
    if (gap(estimate.value) <= 0) return estimate.value;
    if (gap(far) >= 0) return sign * HUGE_VAL;
    const auto is_close = [](double low, double high) { return high - low < 1e-9; };
    return boost::math::tools::bisect(gap, std::min(estimate.value, far),
                                      std::max(estimate.value, far), is_close)
        .first;
  };
  estimate.interval = {bound(-1), bound(1)};
  return estimate;
}

std::optional<Estimate> Tally::estimate(size_t subject, GroupId group, const Figure& figure) const {
  const Cell* cell = find(subject, group);
  if (cell == nullptr) return std::nullopt;
  const MeanOf own = {{{figure.column, 1}}, std::pair{0.0, most_of(figure, *cell)}};
  auto estimate = figure.ratio ? ratio(*cell, own, figure) : mean(*cell, own);
  if (!estimate) return estimate;
  const auto shown = [&](double value) {
    value = std::clamp(value, 0.0, is_share_figure(figure) ? 1 : HUGE_VAL);
    return figure.transform == nullptr ? value : figure.transform(value);
  };
  estimate->value = shown(estimate->value);
  if (auto& ends = estimate->interval)
    ends = std::minmax({shown(ends->first), shown(ends->second)});
  return estimate;
}

std::optional<Estimate> Tally::difference(size_t subject, GroupId group,
                                          const Figure& figure) const {
  const auto own = estimate(subject, group, figure);
  const auto first = estimate(0, group, figure);
  if (!own || !first) return std::nullopt;
  const Cell& cell = *find(subject, group);
  MeanOf gap = {{{figure.column, 1}, {columns_ + figure.column, -1}}};
  for (MeanOf::Term& term : gap.terms) {
    // The transform is taken to be straight around each mean.
    constexpr double kStep = 1e-6;
    const double at = cell.sums.value({{{term.quantity, 1}}});
    if (figure.transform != nullptr)
      term.weight *= (figure.transform(at + kStep) - figure.transform(at)) / kStep;
  }
  const double furthest =
      is_share_figure(figure)
          ? 1
          : std::abs(gap.terms[0].weight) * beyond(cell.positions) * widest_gap_[figure.column];
  if (!figure.ratio) gap.range = {-furthest, furthest};
  const auto linear = figure.ratio ? ratio(cell, gap, figure) : mean(cell, gap);
  Estimate result{own->value - first->value};
  if (!linear || !linear->interval) return result;
  // Two subjects with the same numbers at every position are the same model.
  const bool same = !differs_[subject] && has_fractions_;
  const double limit = figure.unit == Figure::Unit::Percent ? 1 : HUGE_VAL;
  const auto moved = [&](double end) {
    return std::clamp(result.value + (same ? 0 : end - linear->value), -limit, limit);
  };
  result.interval = {moved(linear->interval->first), moved(linear->interval->second)};
  return result;
}

}  // namespace hunch

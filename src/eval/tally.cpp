#include "eval/tally.h"

#include <algorithm>
#include <cmath>

#include "util/random.h"

namespace hunch {
namespace {

/// With a mean of 1.
int poisson(Random& random) {
  int count = 0;
  double product = random.uniform();
  while (product > 1 / std::numbers::e) {
    product *= random.uniform();
    ++count;
  }
  return count;
}

}  // namespace

void Tally::add_game(std::span<const Observation> observations) {
  std::map<Key, std::vector<double>> sums;
  for (const Observation& observation : observations) {
    for (const GroupId group : observation.groups) {
      const Key key = {observation.subject, group.breakdown, group.group};
      ++cells_[key].positions;
      std::vector<double>& totals = sums[key];
      totals.resize(2 * observation.values.size());
      for (size_t column = 0; column < observation.values.size(); ++column) {
        if (std::isnan(observation.values[column])) continue;
        totals[2 * column] += observation.values[column];
        ++totals[2 * column + 1];
      }
    }
  }

  Random random(0, games_++);
  std::array<double, kSamples> weights{1};
  for (double& weight : std::span(weights).subspan(1)) weight = poisson(random);
  for (const auto& [key, totals] : sums) {
    Cell& cell = cells_[key];
    ++cell.games;
    cell.totals.resize(totals.size() * kSamples);
    for (size_t i = 0; i < totals.size(); ++i) {
      for (size_t sample = 0; sample < kSamples; ++sample)
        cell.totals[i * kSamples + sample] += totals[i] * weights[sample];
    }
  }
}

double Tally::Cell::value(const Figure& figure, size_t sample) const {
  const auto mean = [&](size_t column) {
    return totals[2 * column * kSamples + sample] / totals[(2 * column + 1) * kSamples + sample];
  };
  if (figure.ratio) return mean(figure.column) / mean(*figure.reference);
  return figure.transform == nullptr ? mean(figure.column) : figure.transform(mean(figure.column));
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

std::optional<Estimate> Tally::summarize(const Cell& cell,
                                         const std::function<double(size_t)>& value_of) {
  Estimate estimate{value_of(0)};
  if (!std::isfinite(estimate.value)) return std::nullopt;
  std::vector<double> values;
  for (size_t sample = 1; sample < kSamples; ++sample) {
    if (const double value = value_of(sample); std::isfinite(value)) values.push_back(value);
  }
  if (cell.games < 2 || values.empty()) return estimate;
  std::ranges::sort(values);
  const size_t tail = values.size() / 40;
  estimate.interval = {values[tail], values[values.size() - 1 - tail]};
  return estimate;
}

std::optional<Estimate> Tally::estimate(size_t subject, GroupId group, const Figure& figure) const {
  const Cell* cell = find(subject, group);
  if (cell == nullptr) return std::nullopt;
  return summarize(*cell, [&](size_t sample) { return cell->value(figure, sample); });
}

std::optional<Estimate> Tally::difference(size_t subject, GroupId group,
                                          const Figure& figure) const {
  const Cell* cell = find(subject, group);
  const Cell* first = find(0, group);
  if (cell == nullptr || first == nullptr) return std::nullopt;
  return summarize(*cell, [&](size_t sample) {
    return cell->value(figure, sample) - first->value(figure, sample);
  });
}

}  // namespace hunch

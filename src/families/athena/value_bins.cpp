#include "families/athena/value_bins.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace hunch {
namespace {

constexpr double kQuarterTurn = std::numbers::pi / 2;

bool is_second(std::string_view what, std::string_view given, std::string_view first,
               std::string_view second) {
  return index_of_name(what, given, std::array{first, second}) == 1;
}

}  // namespace

ValueBins::ValueBins(const AthenaSettings& settings)
    : chances_(settings.win_bins),
      mates_(settings.mate_bins),
      arcsin_(is_second("bin spacing", settings.bin_spacing, "linear", "arcsin")),
      argmax_(is_second("bin decoding", settings.bin_decoding, "mean", "argmax")) {
  constexpr double kBeyond = 0.1;
  const auto beyond = [&](int moves) { return kBeyond * (mates_ + 1 - moves) / (mates_ + 1); };
  for (int moves = 1; moves <= mates_; ++moves) worths_.push_back(-beyond(moves));
  for (int bin = 0; bin < chances_; ++bin) {
    const double share = static_cast<double>(bin) / (chances_ - 1);
    worths_.push_back(arcsin_ ? std::pow(std::sin(kQuarterTurn * share), 2) : share);
  }
  for (int moves = mates_; mates_ > 0 && moves >= 0; --moves) worths_.push_back(1 + beyond(moves));
}

double ValueBins::place_of(double chance) const {
  return (chances_ - 1) * (arcsin_ ? std::asin(std::sqrt(chance)) / kQuarterTurn : chance);
}

int ValueBins::index_of(const LabelScore& score) const {
  if (score.mate == 0 || mates_ == 0)
    return mates_ + static_cast<int>(std::lround(place_of(score.win_chance())));
  if (score.mate < 0) return std::min(-score.mate, mates_) - 1;
  return chances_ + 2 * mates_ - std::min(score.mate - 1, mates_);
}

void ValueBins::append_target(const LabelScore& score, double spread,
                              std::vector<float>& out) const {
  out.resize(out.size() + size());
  const std::span target = std::span(out).last(size());
  if (spread == 0 || (score.mate != 0 && mates_ > 0)) {
    target[index_of(score)] = 1;
    return;
  }
  const double place = place_of(score.win_chance());
  const auto below = [&](int bin) {
    return std::erf((bin - 0.5 - place) / (spread * std::numbers::sqrt2));
  };
  const double total = below(chances_) - below(0);
  const int last = std::min(chances_ - 1, static_cast<int>(place + 5 * spread + 1));
  for (int bin = std::max(0, static_cast<int>(place - 5 * spread)); bin <= last; ++bin) {
    target[mates_ + bin] = static_cast<float>((below(bin + 1) - below(bin)) / total);
  }
}

double ValueBins::worth(std::span<const float> logits) const {
  const auto highest = std::ranges::max_element(logits);
  double sum = 0;
  double mean = 0;
  for (size_t bin = 0; bin < logits.size(); ++bin) {
    const double weight = std::exp(logits[bin] - *highest);
    sum += weight;
    mean += weight * worths_[bin];
  }
  constexpr double kTieBreak = 1e-9;
  return argmax_ ? worths_[highest - logits.begin()] + kTieBreak * mean / sum : mean / sum;
}

}  // namespace hunch

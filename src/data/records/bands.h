#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "chess/context.h"

namespace hunch {

/// The rating bands that sampling balances and measurements report by.
inline constexpr std::array<std::string_view, 7> kBandNames = {
    "under 1000", "1000-1399", "1400-1799", "1800-2199", "2200-2599", "2600+", "unrated"};

constexpr size_t rating_band(std::optional<int> elo) {
  return elo ? std::clamp((*elo - 600) / 400, 0, 5) : kBandNames.size() - 1;
}

/// Those, or bands of another width. The last is for the unrated.
struct Bands {
  int width = 0;  ///< 0 for the usual bands.

  size_t of(std::optional<int> elo) const {
    if (width == 0) return rating_band(elo);
    return elo ? std::clamp(*elo, 0, kHighestRating) / width : kHighestRating / width + 1;
  }

  std::vector<std::string> names() const {
    if (width == 0) return {kBandNames.begin(), kBandNames.end()};
    std::vector<std::string> all;
    for (int from = 0; from <= kHighestRating; from += width)
      all.push_back(std::to_string(from) + '-' + std::to_string(from + width - 1));
    all.emplace_back(kBandNames.back());
    return all;
  }
};

}  // namespace hunch

#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace hunch {

/// The rating bands that sampling balances and measurements report by.
inline constexpr std::array<std::string_view, 7> kBandNames = {
    "under 1000", "1000-1399", "1400-1799", "1800-2199", "2200-2599", "2600+", "unrated"};

constexpr size_t rating_band(std::optional<int> elo) {
  return elo ? std::clamp((*elo - 600) / 400, 0, 5) : kBandNames.size() - 1;
}

}  // namespace hunch

#include "data/selection/filter.h"

#include <cstdlib>

namespace hunch {
namespace {

uint32_t mask_of(std::string_view what, const std::vector<std::string>& given,
                 std::span<const std::string_view> names) {
  uint32_t mask = given.empty() ? ~0U : 0;
  for (const std::string& name : given) mask |= 1U << index_of_name(what, name, names);
  return mask;
}

std::optional<DateSpan> date_bound(const std::string& text) {
  if (text.empty()) return std::nullopt;
  const auto date = parse_date(text);
  if (!date) fail("{} is not a date; write it as 2024, 2024-03 or 2024-03-17", quote(text));
  return date;
}

bool within(int value, int min, int max) { return value >= min && (max == 0 || value <= max); }

}  // namespace

Filter::Filter(FilterSettings settings)
    : settings_(std::move(settings)),
      speeds_(mask_of("speed", settings_.speed, kSpeedNames)),
      terminations_(mask_of("termination", settings_.termination, kTerminationNames)),
      since_(date_bound(settings_.since)),
      until_(date_bound(settings_.until)) {
  const FilterSettings& s = settings_;
  if (!within(s.min_elo, 0, s.max_elo)) fail("the lowest rating is above the highest");
  if (!within(s.min_plies, 0, s.max_plies)) fail("the least length is above the greatest");
  if (since_ && until_ && since_->begin >= until_->end) fail("the first date is after the last");
}

std::optional<std::string_view> Filter::rejection(const GameInfo& game) const {
  const FilterSettings& s = settings_;
  if (s.min_elo > 0 || s.max_elo > 0) {
    for (const auto& elo : game.elo) {
      if (!elo || !within(*elo, s.min_elo, s.max_elo)) return "rating";
    }
  }
  if (s.max_elo_gap < kHighestRating) {
    const auto [white, black] = game.elo;
    if (!white || !black || std::abs(*white - *black) > s.max_elo_gap) return "rating_gap";
  }
  if ((speeds_ >> static_cast<int>(game.speed) & 1) == 0) return "speed";
  if (game.time_control && game.time_control->base < s.min_base) return "base_time";
  if ((terminations_ >> static_cast<int>(game.termination) & 1) == 0) return "termination";
  if (!within(game.plies, s.min_plies, s.max_plies)) return "length";
  if (game.has_bot && !s.bots) return "bot";
  if (s.with_clocks && !game.has_clocks) return "clocks";
  if (s.labelled && game.labels == 0) return "unlabelled";
  if (since_ && (!game.time || *game.time < since_->begin)) return "date";
  if (until_ && (!game.time || *game.time >= until_->end)) return "date";
  if (!keeps_moves_of(game, White) && !keeps_moves_of(game, Black)) return "player";
  return std::nullopt;
}

}  // namespace hunch

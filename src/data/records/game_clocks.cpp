// What a record's clocks say about the time that each player had and used.
#include <cmath>

#include "data/records/game_record.h"

namespace hunch {

std::optional<TimeControl> GameRecord::time_control_of(Color color) const {
  const auto& control = info.time_control;
  if (info.black_time_control) return color == White ? control : info.black_time_control;
  const size_t first = color == start.turn() ? 0 : 1;
  if (!control || first >= clocks.size() || !clocks[first] || start.move_number() > 1)
    return control;
  if (control->base >= 15 && std::abs(*clocks[first] - control->base / 2) <= 1)
    return TimeControl{control->base / 2, 0};

  // At 1+2 berserk takes only the increment, which shows as a clock that never goes up.
  constexpr size_t kPliesToBeSure = 24;
  if (*control != TimeControl{60, 2} || clocks.size() < kPliesToBeSure) return control;
  for (size_t ply = first + 2; ply < clocks.size(); ply += 2) {
    if (clocks[ply] > clocks[ply - 2]) return control;
  }
  return TimeControl{control->base, 0};
}

Context GameRecord::context(int ply) const {
  const Color color = mover(ply);
  Context context{info.elo[color], info.elo[~color], time_control_of(color)};
  if (info.has_clocks) {
    const auto base = [&](Color side) {
      return info.time_control ? std::optional(time_control_of(side)->first_clock()) : std::nullopt;
    };
    context.clock = ply >= 2 ? clocks[ply - 2] : base(color);
    context.opponent_clock = ply >= 1 ? clocks[ply - 1] : base(~color);
  }
  return context;
}

std::optional<double> GameRecord::think_seconds(int ply) const {
  if (!info.has_clocks || !info.time_control || ply < 2 || !clocks[ply - 2] || !clocks[ply])
    return std::nullopt;
  const double seconds = *clocks[ply - 2] - *clocks[ply] + time_control_of(mover(ply))->increment;
  // Rounding and allowances for lag explain up to a second either way. Beyond that, time was given.
  if (seconds < -1 || seconds > *clocks[ply - 2] + 1) return std::nullopt;
  return std::max(seconds, 0.0);
}

}  // namespace hunch

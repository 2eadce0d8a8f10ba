#include "chess/context.h"

#include "util/error.h"
#include "util/text.h"

namespace hunch {

std::optional<TimeControl> TimeControl::parse(std::string_view text) {
  const size_t plus = text.find('+');
  const auto base = parse_number<double>(trim(text.substr(0, plus)));
  const auto increment =
      plus == std::string_view::npos ? 0.0 : parse_number<double>(trim(text.substr(plus + 1)));
  if (!base || !increment || *base < 0 || *increment < 0 || *base > kLongestClock ||
      *increment > kLongestClock || *base + *increment == 0) {
    return std::nullopt;
  }
  return TimeControl{*base, *increment};
}

TimeControl TimeControl::parse_or_fail(std::string_view text) {
  if (const auto control = parse(text)) return *control;
  fail("{} is not a time control; give seconds and increment, as in 180+2", quote(text));
}

std::string TimeControl::to_string() const { return fmt::format("{}+{}", base, increment); }

Context for_opponent(Context context) {
  std::swap(context.elo, context.opponent_elo);
  std::swap(context.clock, context.opponent_clock);
  if (context.result && context.result != OwnResult::Draw)
    context.result = context.result == OwnResult::Win ? OwnResult::Loss : OwnResult::Win;
  return context;
}

Speed TimeControl::speed() const {
  const double expected = expected_seconds();
  if (expected < 30) return Speed::UltraBullet;
  if (expected < 180) return Speed::Bullet;
  if (expected < 480) return Speed::Blitz;
  return expected < 1500 ? Speed::Rapid : Speed::Classical;
}

}  // namespace hunch

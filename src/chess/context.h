#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace hunch {

/// Lichess's speed classes. Datasets store these values.
enum class Speed : uint8_t {
  Unknown,
  UltraBullet,
  Bullet,
  Blitz,
  Rapid,
  Classical,
  Correspondence
};

inline constexpr std::array<std::string_view, 7> kSpeedNames = {
    "unknown", "ultrabullet", "bullet", "blitz", "rapid", "classical", "correspondence"};

/// No clock, base time or increment is longer than this many seconds (about 116 days).
inline constexpr double kLongestClock = 1e7;
inline constexpr int kHighestRating = 4000;
inline constexpr int kDefaultElo = 1500;

/// In seconds.
struct TimeControl {
  double base = 0;
  double increment = 0;

  /// Reads "180+2" or "180".
  static std::optional<TimeControl> parse(std::string_view text);
  static TimeControl parse_or_fail(std::string_view text);

  std::string to_string() const;
  /// What a clock shows at the start. As on Lichess, a base of 0 gives three seconds or more.
  double first_clock() const { return base > 0 ? base : std::max(increment, 3.0); }
  /// The time that a side has for a game of 40 moves.
  double expected_seconds() const { return base + 40 * increment; }
  Speed speed() const;
  bool operator==(const TimeControl&) const = default;
};

/// How a game ends for one side.
enum class OwnResult : uint8_t { Win, Draw, Loss };

inline constexpr std::array<std::string_view, 3> kOwnResultNames = {"win", "draw", "loss"};

/// What a model may know beyond the moves, from the side to move's point of view. Ratings are
/// Lichess's; clocks are the seconds left before the move.
struct Context {
  std::optional<int> elo = {};
  std::optional<int> opponent_elo = {};
  std::optional<TimeControl> time_control = {};
  std::optional<double> clock = {};
  std::optional<double> opponent_clock = {};
  /// The ending to play towards, for the few models that are told one. They take none as a win.
  std::optional<OwnResult> result = {};

  /// A clock that is not given is taken to be like the other. Models learn from pairs of clocks,
  /// and would read a lone one as a great lead or a great lack of time.
  void pair_clocks() {
    if (!clock) clock = opponent_clock;
    if (!opponent_clock) opponent_clock = clock;
  }
};

/// The same game from the other side.
Context for_opponent(Context context);

}  // namespace hunch

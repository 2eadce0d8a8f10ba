#include "chess/pgn_clocks.h"

#include <algorithm>
#include <cmath>

#include "chess/written_control.h"
#include "util/error.h"
#include "util/text.h"

namespace hunch {
namespace {

class ClockReader {
 public:
  explicit ClockReader(PgnGame& game) : game_(game), moves_(game.moves) {}

  void settle() {
    const std::string_view tag = game_.tag("TimeControl");
    const WrittenControl shared = WrittenControl::read(tag);
    if (shared.by_the_day) {
      // What chess.com writes as a daily game's clocks is not the time left.
      for (PgnMove& move : moves_) move.clock = move.elapsed = std::nullopt;
      game_.speed = Speed::Correspondence;
      return;
    }
    if (game_.has_comments) take_bare_times();
    for (const Color color : kColors) {
      const std::string_view own =
          game_.tag(color == White ? "WhiteTimeControl" : "BlackTimeControl");
      game_.controls[color] = in_seconds(own.empty() ? shared : WrittenControl::read(own), color);
    }
    if (!game_.controls[White] || !game_.controls[Black]) game_.controls = {};
    if (game_.has_comments) check_clocks();

    if (const auto& control = game_.controls[White]) {
      game_.speed = std::max(control->speed(), game_.controls[Black]->speed());
    } else if (tag == "-") {
      game_.speed = Speed::Correspondence;
    } else if (!shared.control && std::ranges::any_of(tag, is_digit)) {
      game_.warnings.push_back(fmt::format("the time control {} was not understood", quote(tag)));
    }
  }

 private:
  size_t first_ply(Color color) const { return color == game_.start.turn() ? 0 : 1; }

  bool has(std::optional<double> PgnMove::* time) const {
    return std::ranges::any_of(moves_,
                               [&](const PgnMove& move) { return (move.*time).has_value(); });
  }

  /// Only that of a game's first move tells what the player started with.
  const PgnMove* first_timed(Color color) const {
    const size_t ply = first_ply(color);
    return game_.start.move_number() == 1 && ply < moves_.size() && moves_[ply].clock ? &moves_[ply]
                                                                                      : nullptr;
  }

  static bool could_start(const TimeControl& control, double clock) {
    constexpr double kSlack = 20;
    return clock >= 0.45 * control.base && clock <= 1.1 * control.base + control.increment + kSlack;
  }

  /// A time now and then may be anything, but one after nearly every move is the clock.
  void take_bare_times() {
    const auto count = std::ranges::count_if(
        moves_, [](const PgnMove& move) { return move.bare_time.has_value(); });
    if (count < 2 || 4 * count < 3 * std::ssize(moves_) || has(&PgnMove::clock)) return;
    for (PgnMove& move : moves_) move.clock = move.bare_time;
  }

  /// Settles whether the base is in minutes, and whether the side's clocks are h:mm.
  std::optional<TimeControl> in_seconds(const WrittenControl& written, Color color) {
    if (!written.control) return std::nullopt;
    const TimeControl as_written = *written.control;
    const TimeControl in_minutes = {60 * as_written.base, as_written.increment};
    const bool may_be_minutes = written.unit_is_open && in_minutes.base <= kLongestClock;
    const PgnMove* first = first_timed(color);
    if (first == nullptr) first = first_timed(~color);
    if (first == nullptr)
      return may_be_minutes && suggests_minutes(as_written) ? in_minutes : as_written;

    if (could_start(as_written, *first->clock)) return as_written;
    if (may_be_minutes && could_start(in_minutes, *first->clock)) return in_minutes;
    if (first->clock_has_two_parts && could_start(as_written, 60 * *first->clock))
      read_as_hours(color, as_written);
    return as_written;
  }

  /// For a game without clocks.
  bool suggests_minutes(const TimeControl& control) const {
    constexpr double kShortestOnline = 15;
    constexpr double kLongestInMinutes = 180;
    if (control.base > kLongestInMinutes || control.increment != std::floor(control.increment))
      return false;
    if (!game_.tag("WhiteFideId").empty()) return true;
    // chess.com does have games of ten seconds.
    return control.base < kShortestOnline && !equals_ignoring_case(game_.tag("Site"), "chess.com");
  }

  /// A digital clock changes from h:mm to m:ss when little time is left.
  void read_as_hours(Color color, const TimeControl& control) {
    constexpr double kLongestAddedPeriod = 3600;
    double last = control.base;
    for (size_t ply = first_ply(color); ply < moves_.size(); ply += 2) {
      PgnMove& move = moves_[ply];
      if (!move.clock || !move.clock_has_two_parts) continue;
      if (60 * *move.clock > last + control.increment + kLongestAddedPeriod) return;
      last = *move.clock *= 60;
      move.clock_has_two_parts = false;
    }
  }

  /// How a side's clock changes from each move to its next.
  struct Steps {
    int count = 0;
    int falls = 0;
    int rises = 0;
    int leaps = 0;  ///< Rises by more than an increment explains.
  };

  Steps steps() const {
    constexpr double kLongestUsualIncrement = 60;
    const auto& controls = game_.controls;
    const double increment = controls[White]
                                 ? std::max(controls[White]->increment, controls[Black]->increment)
                                 : kLongestUsualIncrement;
    Steps found;
    for (size_t ply = 2; ply < moves_.size(); ++ply) {
      if (!moves_[ply].clock || !moves_[ply - 2].clock) continue;
      const double change = *moves_[ply].clock - *moves_[ply - 2].clock;
      ++found.count;
      found.falls += change < 0 ? 1 : 0;
      found.rises += change > 0 ? 1 : 0;
      found.leaps += change > increment + 2 ? 1 : 0;
    }
    return found;
  }

  void check_clocks() {
    if (!has(&PgnMove::clock)) {
      if (game_.controls[White] && has(&PgnMove::elapsed)) count_down();
      return;
    }
    const auto contradicts = [&](Color color) {
      const PgnMove* first = first_timed(color);
      return first != nullptr && !could_start(*game_.controls[color], *first->clock);
    };
    const bool contradicted = game_.controls[White] && contradicts(White) && contradicts(Black);
    if (contradicted) game_.controls = {};
    if (!runs_like_a_clock(contradicted)) {
      for (PgnMove& move : moves_) move.clock.reset();
      game_.warnings.emplace_back("its clocks do not run as the time left does, and are not used");
      return;
    }
    if (contradicted)
      game_.warnings.emplace_back(
          "its clocks do not start where its time control says, which is not used");
    if (!game_.controls[White]) infer_controls();
  }

  /// Some programs write the time of each move, or the time used so far, in a clock's place.
  bool runs_like_a_clock(bool is_in_doubt) const {
    constexpr int kFewestSteps = 4;
    const Steps found = steps();
    if (std::ranges::none_of(moves_, [](const PgnMove& move) { return move.clock > 0; }))
      return false;
    if (found.count < kFewestSteps) return !is_in_doubt;
    if (4 * found.leaps > found.count + kFewestSteps) return false;
    if (game_.controls[White]) return true;
    // Without a control, only clocks that start with some time on them can rise by increments.
    constexpr double kLeastStart = 30;
    const PgnMove* first = first_timed(White);
    return found.rises == 0 || first == nullptr || *first->clock >= kLeastStart;
  }

  /// Clocks that never rise have no increment, and start at a whole minute.
  void infer_controls() {
    constexpr int kFewestSteps = 4;
    const Steps found = steps();
    if (found.count < kFewestSteps || found.rises > 0 || found.falls == 0) return;
    std::array<double, 2> bases{};
    for (const Color color : kColors) {
      const PgnMove* first = first_timed(color);
      if (first == nullptr) return;
      const double unit = *first->clock > 45 ? 60 : 15;
      bases[color] = unit * std::ceil(*first->clock / unit);
    }
    const auto [shorter, longer] = std::minmax(bases[White], bases[Black]);
    if (shorter == 0 || longer > kLongestClock) return;
    // A little less is a long think over the first move, and much less is odds.
    const bool at_odds = shorter < 0.85 * longer;
    for (const Color color : kColors) game_.controls[color] = {at_odds ? bases[color] : longer, 0};
  }

  void count_down() {
    for (const Color color : kColors) {
      const TimeControl& control = *game_.controls[color];
      double left = control.base;
      for (size_t ply = first_ply(color); ply < moves_.size() && moves_[ply].elapsed; ply += 2) {
        left += control.increment - *moves_[ply].elapsed;
        // Below zero, time was added that the tag does not tell of.
        if (left < 0) break;
        moves_[ply].clock = std::min(left, kLongestClock);
      }
    }
  }

  PgnGame& game_;
  std::vector<PgnMove>& moves_;
};

}  // namespace

void settle_clocks(PgnGame& game) { ClockReader(game).settle(); }

}  // namespace hunch

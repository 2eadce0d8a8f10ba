// Errors added up by stage and by clock, over one game or many.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "chess/pgn.h"
#include "util/json.h"

namespace hunch {

struct ClockBand {
  std::string_view key;
  std::string_view label;
  double from;  ///< The least share of the starting time that is left.
};

inline constexpr std::array<ClockBand, 4> kClockBands = {
    {{"over_half", "Over half left", 0.5},
     {"over_quarter", "Half to a quarter", 0.25},
     {"over_tenth", "A quarter to a tenth", 0.1},
     {"under_tenth", "Under a tenth", 0}}};

class ErrorTally {
 public:
  /// One of a review's `moves`.
  void add(const Json& move);
  /// The keys `errors`, `by_stage` and `by_clock`.
  Json to_json() const;

 private:
  /// By Judgement.
  using Counts = std::array<int, 4>;

  Counts all_{};
  std::array<Counts, 3> by_stage_{};
  std::array<Counts, kClockBands.size()> by_clock_{};
};

/// "White" or "Black" where the file has no name.
std::string player_name(const PgnGame& game, Color color);

/// Whose games these are: the one name that is in most of several games, if there is one.
std::optional<std::string> main_player(std::span<const PgnGame> games);

/// Over the moves of `player`, in any letter case, or of everyone.
Json summarize(const Json& reviews, const std::optional<std::string>& player);

}  // namespace hunch

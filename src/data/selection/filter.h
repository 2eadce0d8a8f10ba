#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/records/game_record.h"
#include "util/settings.h"

namespace hunch {

/// Which games to keep. The defaults keep all.
struct FilterSettings {
  int min_elo = 0;
  int max_elo = 0;
  int max_elo_gap = kHighestRating;
  std::vector<std::string> speed;
  int min_base = 0;
  std::vector<std::string> termination;
  int min_plies = 0;
  int max_plies = 0;
  bool bots = true;
  bool with_clocks = false;
  bool labelled = false;
  std::string since;
  std::string until;
  std::string player;

  void fields(auto&& field) {
    field("min_elo", min_elo, "Both players are rated at least this");
    field("max_elo", max_elo, "Both players are rated at most this");
    field("max_elo_gap", max_elo_gap, "The ratings differ by at most this");
    field("speed", speed,
          "Any of ultrabullet, bullet, blitz, rapid, classical, correspondence, unknown");
    field("min_base", min_base, "Leave out games that are known to start with fewer seconds");
    field("termination", termination, "Any of normal, time, abandoned, infraction, other, unknown");
    field("min_plies", min_plies, "The game has at least this many plies");
    field("max_plies", max_plies, "The game has at most this many plies");
    field("bots", bots, "Keep games with a BOT account");
    field("with_clocks", with_clocks, "Keep only games with clocks");
    field("labelled", labelled, "Keep only positions with an engine's label, such as %eval");
    field("since", since, "Played in or after this year, month or day (2024, 2024-03, 2024-03-17)");
    field("until", until, "Played in or before this year, month or day");
    field("player", player, "One of the players has this name, in any letter case");
  }
};

/// A game that lacks what a filter asks about, such as a rating or a date, fails that filter.
class Filter {
 public:
  /// Unknown names, bad dates and empty ranges are Errors.
  explicit Filter(FilterSettings settings = {});

  const FilterSettings& settings() const { return settings_; }

  /// The name of the first filter that the game fails, or nothing if it is kept.
  std::optional<std::string_view> rejection(const GameInfo& game) const;

  /// False for the opponent of the player that the filter names, if it names one.
  bool keeps_moves_of(const GameInfo& game, Color color) const {
    return settings_.player.empty() || same_name(game.players[color], settings_.player);
  }

 private:
  FilterSettings settings_;
  uint32_t speeds_;
  uint32_t terminations_;
  std::optional<DateSpan> since_;
  std::optional<DateSpan> until_;
};

}  // namespace hunch

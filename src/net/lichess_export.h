// Fetching games that were played on Lichess.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "util/error.h"

namespace hunch {

/// The request was fine, but the site did not serve it.
class SiteFailure : public Error {
 public:
  using Error::Error;
};

bool is_user_name(std::string_view name);
bool is_lichess_link(std::string_view text);

/// How many of a player's games to offer, unless told.
inline constexpr int kUsualGames = 20;
/// The most that one request of the API may ask for.
inline constexpr int kMostExported = 200;

struct LichessExport {
  std::string path;
  std::string what;         ///< For messages.
  std::string player = {};  ///< Empty for a single game.
};

/// Which of a player's games. Times are seconds since 1970, and both ends count.
struct ExportRange {
  std::optional<int64_t> since = {};
  std::optional<int64_t> until = {};
  std::vector<std::string> speeds = {};  ///< In lower case. None stands for all.

  bool is_everything() const { return !since && !until && speeds.empty(); }
};

/// What export_games() asks the server for.
LichessExport export_for(std::string_view source, int most, const ExportRange& range = {});

/// Why a player's games came as a 404, which Lichess also answers to a program that it takes for a
/// crawler. It asks `server` for the player.
std::string why_no_games(const std::string& server, const std::string& player);

/// As PGN with clocks: one game from its link, or the newest `most` from a user's name or link.
/// Only an id or a name is taken from `source`; the request always goes to `server`. Only a `range`
/// may hold no game.
std::string export_games(std::string server, std::string_view source, int most,
                         const ExportRange& range = {});

}  // namespace hunch

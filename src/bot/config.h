#pragma once

#include <string>
#include <vector>

#include "chess/context.h"
#include "net/lichess.h"

namespace hunch {

struct PlaySettings {
  int elo = kDefaultElo;
  bool mirror = false;
  bool wait = true;
  double max_wait = 60;
  double reserve_seconds = 3;
  bool resign = true;
  bool lose_on_time = false;
  int takebacks = 3;
  double abort_seconds = 30;
  std::string greeting = "Hello {opponent}! I play {style}. Type !help for commands.";

  void fields(auto&& field) {
    field("elo", elo, "The rating to play like", Range{0, kHighestRating});
    field("mirror", mirror, "Play like the opponent's rating instead");
    field("wait", wait, "Take a person's time over each move");
    field("max_wait", max_wait, "The longest wait, in seconds");
    field("reserve_seconds", reserve_seconds, "Of the clock, kept back for lag and faults");
    field("resign", resign, "Resign as a person would");
    field("lose_on_time", lose_on_time, "Run out of time as often as people do; it needs wait");
    field("takebacks", takebacks,
          "How many to allow in a casual game, if the account's preferences allow any");
    field("abort_seconds", abort_seconds, "How long to wait for the opponent's first move",
          Range{0.1, 1e6});
    field("greeting", greeting, "Empty for none");
  }
};

struct ChallengeSettings {
  std::vector<std::string> speeds = {"bullet", "blitz", "rapid", "classical"};
  std::vector<std::string> modes;
  bool bots = true;
  bool humans = true;
  int min_rating = 0;
  int max_rating = kHighestRating;
  std::vector<std::string> block;

  void fields(auto&& field) {
    field("speeds", speeds, "Any of bullet, blitz, rapid, classical, correspondence");
    field("modes", modes, "'rated' and 'casual'; by default both, or with mirror only casual");
    field("bots", bots, "Play bots");
    field("humans", humans, "Play people");
    field("min_rating", min_rating, "Of the opponent");
    field("max_rating", max_rating, "Of the opponent");
    field("block", block, "Names that are never played");
  }

  bool blocks(std::string_view name) const;
};

struct MatchmakingSettings {
  bool enabled = false;
  double idle_seconds = 60;
  std::vector<std::string> time_controls = {"180+2"};
  bool rated = false;
  int rating_window = 300;

  void fields(auto&& field) {
    field("enabled", enabled, "Challenge other bots when idle");
    field("idle_seconds", idle_seconds, "How long to be idle first", Range{0.1, 1e6});
    field("time_controls", time_controls, "In seconds; one is drawn for each challenge");
    field("rated", rated, "Ask for rated games");
    field("rating_window", rating_window, "How far their rating may be from play.elo");
  }
};

/// The bot's TOML file.
struct BotConfig {
  int concurrency = 1;
  std::string games_folder = "lichess-games";
  PlaySettings play;
  ChallengeSettings challenges;
  MatchmakingSettings matchmaking;
  ConnectionSettings connection;

  void fields(auto&& field) {
    field("concurrency", concurrency, "Games at once", Range{1, 256});
    field("games_folder", games_folder, "Where each game is saved as PGN");
    field("play", play, "How it plays");
    field("challenges", challenges, "Which challenges it takes");
    field("matchmaking", matchmaking, "Which it sends");
    field("connection", connection, "Time limits");
  }

  /// An Error if a setting cannot work.
  void check() const;
};

/// Lichess's word for why a challenge, as the event stream gives it, is not wanted. Nothing if it
/// is.
std::optional<std::string_view> reason_to_decline(const Json& event, const BotConfig& config);

}  // namespace hunch

#pragma once

#include <map>
#include <optional>
#include <string>

#include "bot/bot_parts.h"
#include "util/random.h"

namespace hunch {

/// Finds other bots to challenge.
class Matchmaker {
 public:
  struct Match {
    std::string opponent;
    LichessCall challenge;
  };

  explicit Matchmaker(const BotParts& parts);

  /// From the lines that /api/bot/online gives. Nothing if no bot suits. Whoever is picked is left
  /// alone for a while, unless it plays.
  std::optional<Match> pick(std::string_view online);
  void has_played(const std::string& opponent) { skipped_until_.erase(opponent); }

 private:
  const BotParts& parts_;
  Random random_;
  Stopwatch clock_;
  std::map<std::string, double> skipped_until_;  ///< Until when.
};

}  // namespace hunch

// The games of a PGN text, for someone to choose among and review.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "review/review.h"

namespace hunch {

struct GameChoice {
  /// Only the game at this place in the text, from 1. Broken games count too.
  std::optional<int> number = {};
  /// Only this player's games.
  std::optional<std::string> player = {};
  /// Whose games they seem to be, if that player is in any.
  std::string owner = {};
  /// Only this many: the newest, and of those without a date, the first.
  size_t most = std::numeric_limits<size_t>::max();
  int max_plies = std::numeric_limits<int>::max();
  /// Only the games that pass this, if it is given.
  std::function<bool(const GameInfo&)> filter = {};
  bool allow_empty = false;
};

class Collection {
 public:
  /// An Error that gives the reason, if no game can be used and that is not allowed.
  Collection(std::unique_ptr<ByteSource> source, const GameChoice& selection);

  std::span<const PgnGame> games() const { return games_; }
  const std::string& text(size_t index) const { return places_[index].text; }
  /// The games' indices, from the newest to the oldest.
  std::vector<size_t> newest_first() const;
  /// Whose games they are, as they spell the name.
  const std::optional<std::string>& player() const { return player_; }
  /// An entry for each game that was left out, with its line and the reason.
  const Json& skipped() const { return skipped_; }
  /// Whether the text has games beyond GameChoice::most.
  bool has_more() const { return more_; }

  /// Who played, when and how it ended, with each game's own text.
  Json list() const;
  /// Gives a review of games()[index] its number, and leaves it only the lessons of the player
  /// whose games these are.
  Json entry(size_t index, Json review) const;
  /// The entries with their summary.
  Json report(Json entries) const;

 private:
  struct Place {
    int number;
    std::optional<int64_t> time;
    std::string text;
  };

  void keep_newest(size_t most);
  [[noreturn]] void fail_for_none(const GameChoice& selection, int read, bool filtered) const;

  std::vector<PgnGame> games_;
  std::vector<Place> places_;
  Json skipped_ = Json::array();
  std::optional<std::string> player_;
  bool more_ = false;
};

}  // namespace hunch

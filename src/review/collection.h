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
  /// Reading stops after this many.
  size_t most = std::numeric_limits<size_t>::max();
  int max_plies = std::numeric_limits<int>::max();
};

class Collection {
 public:
  /// An Error that gives the reason, if no game can be used.
  Collection(std::unique_ptr<ByteSource> source, const GameChoice& selection);

  std::span<const PgnGame> games() const { return games_; }
  const std::string& text(size_t index) const { return texts_[index]; }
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
  std::vector<PgnGame> games_;
  std::vector<int> numbers_;
  std::vector<std::string> texts_;
  Json skipped_ = Json::array();
  std::optional<std::string> player_;
  bool more_ = false;
};

}  // namespace hunch

// Reviewing games. It starts no thread and opens no file, so that it can run in a browser.
#pragma once

#include <functional>

#include "chess/pgn.h"
#include "review/judge.h"
#include "util/json.h"

namespace hunch {

/// Runs task(0) to task(count - 1), in any order and perhaps at once. It may throw to give up.
using ForEach = std::function<void(size_t count, const std::function<void(size_t)>& task)>;

void one_by_one(size_t count, const std::function<void(size_t)>& task);

struct Reviewer {
  const Predictor& human;
  const Judge& judge;
  ForEach for_each = one_by_one;

  /// `ratings`, by Color, stand in for the file's. A side with neither gets its estimated one.
  Json review(const PgnGame& game, const std::array<std::optional<int>, 2>& ratings) const;

  /// A game's last position, with a verdict on the move that led to it. `context` is the side to
  /// move's.
  Json explore(const Game& game, const Context& context) const;
};

/// A player's rating as the file gives it, on Lichess's scale.
struct FileRating {
  int written;
  int lichess;
  bool converted;  ///< From chess.com's.
};

std::optional<FileRating> rating_in(const PgnGame& game, Color color);

}  // namespace hunch

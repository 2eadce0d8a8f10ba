// Reviews for people to read. `reviews` is what Collection::report() gives.
#pragma once

#include <string>
#include <vector>

#include "util/json.h"

namespace hunch {

/// For a terminal, in parts, so that each game can be shown when it is done.
class TextReport {
 public:
  /// `every_move` adds a table of all moves to each game.
  explicit TextReport(bool every_move) : every_move_(every_move) {}

  std::string game(const Json& review);
  static std::string summary(const Json& reviews);

 private:
  bool every_move_;
  std::vector<std::string> said_;
};

/// With marks, scores, comments and the better lines as variations.
std::string reviews_to_pgn(const Json& reviews);

/// One page, with no script and nothing loaded from elsewhere.
std::string reviews_to_html(const Json& reviews);

}  // namespace hunch

// Reviews for people to read. Each takes what Collection::review() gives.
#pragma once

#include <string>

#include "util/json.h"

namespace hunch {

/// `every_move` adds a table of all moves to each game.
std::string reviews_to_text(const Json& reviews, bool every_move);

/// With marks, scores, comments and the better lines as variations.
std::string reviews_to_pgn(const Json& reviews);

/// One page, with no script and nothing loaded from elsewhere.
std::string reviews_to_html(const Json& reviews);

}  // namespace hunch

// What the comment after a move says about its time and its score.
#pragma once

#include <string_view>

#include "chess/pgn.h"

namespace hunch {

/// Reads the [%name value] commands, or a comment that is only a time. One that makes no sense is
/// left out.
void read_comment(std::string_view comment, PgnMove& move);

/// A quick way through a comment as Lichess writes it, with a blank after it. It takes the comment
/// off `text`. If it returns false, what it has set is set again by read_comment().
bool take_plain_comment(std::string_view& text, PgnMove& move);

}  // namespace hunch

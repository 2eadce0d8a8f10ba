// The main line of a game, from the text after its tags.
#pragma once

#include "chess/pgn.h"

namespace hunch {

struct MainLine {
  struct Problem {
    std::string_view reason;  ///< As in PgnFault.
    std::string detail;
    size_t offset;
  };

  std::vector<PgnMove> moves;  ///< Up to any problem.
  std::optional<Result> result;
  bool has_comments = false;
  bool numbered = false;  ///< A move number came before the first move.
  std::optional<Problem> problem;
  std::vector<std::string> warnings;
};

/// Reads `text` from `offset` on. If the moves make no game in English, it tries the piece letters
/// of other languages, and takes the game that they make if they agree on one.
/// `double_forfeit` says that "0-0" is the result.
MainLine read_main_line(std::string_view text, size_t offset, const Position& start,
                        bool double_forfeit);

}  // namespace hunch

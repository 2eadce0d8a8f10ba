// Every move of a game's text, those of its variations included.
#pragma once

#include "chess/pgn.h"

namespace hunch {

struct WrittenMove {
  Position from;
  Move move;
  std::string comment;  ///< What follows it, without commands such as [%clk 0:03:00].
};

struct Variations {
  /// In the order of the text, so a line comes before those that branch from it.
  std::vector<WrittenMove> moves;
  /// Where a variation breaks off, and why. The rest of that variation is left out.
  std::vector<PgnFault> faults;
};

/// `game` is what parse_pgn() made of `text`.
Variations read_variations(const PgnText& text, const PgnGame& game);

}  // namespace hunch

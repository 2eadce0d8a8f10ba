// The text of one search, to a UCI engine and back. It starts no process.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "chess/game.h"
#include "engine/score.h"

namespace hunch {

using UciWords = std::span<const std::string_view>;

/// The word `skip` places after `keyword`; empty if there is none.
std::string_view word_after(UciWords words, std::string_view keyword, int skip = 1);

/// The two lines that start a search. `limit` is what follows "go".
std::string search_commands(const Game& game, std::string_view limit);

/// In MB. The table is cleared before every search, which for a large one takes longer than a short
/// search does.
constexpr const char* table_size(int64_t nodes) { return nodes < 100'000 ? "1" : "16"; }

struct SearchResult {
  struct Line {
    Score score;
    int depth = 0;
    std::vector<Move> moves = {};  ///< The play that it expects, as far as that is legal.
  };

  Move best;
  /// The last exact score given for each first move, by its UCI name.
  std::map<std::string, Line> lines;
  /// The move of the last such score for each of MultiPV's numbers.
  std::map<int, Move> ranked;

  /// Takes in a line of the engine's output. False if that names a best move that is not legal.
  bool read(const Position& position, UciWords words);

  /// The best move's, unless the search stopped before it had a fresh score for that move: then the
  /// last that it completed. Nothing if it gave no score at all.
  std::optional<Line> main_line() const;
};

}  // namespace hunch

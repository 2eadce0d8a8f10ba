// The named openings of openings/names.tsv. Lines are found by position, so transpositions count.
#pragma once

#include <optional>
#include <string_view>

#include "chess/game.h"

namespace hunch {

struct NamedOpening {
  std::string_view eco;
  std::string_view name;
  /// The last position of the game that is in the book comes after this many moves.
  int book_plies = 0;
};

/// Whether some named line passes through it. That does not make it sound: the fool's mate has a
/// name too.
bool is_in_book(const Position& position);

/// By the last position of the game that has a name.
std::optional<NamedOpening> name_opening(const Game& game);

}  // namespace hunch

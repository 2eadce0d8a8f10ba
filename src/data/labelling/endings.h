// Endings to learn from and to be tested on.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "data/records/label.h"
#include "util/random.h"

namespace hunch {

/// The pieces of an ending, written as in KRPKR: one side's, then the other's.
class Material {
 public:
  explicit Material(std::string_view name);

  /// A random position with the first side, of either colour, to move. Neither side is in check.
  Position random_position(Random& random) const;

  /// A few random moves from such a position, none of which changes the material. They give its
  /// positions a history that says nothing about the right move.
  Game random_game(Random& random) const;

 private:
  std::string name_;
  std::string letters_;  ///< Upper case for the first side.
};

/// For a position with three men: every move's exact distance to mate, or 0 for a draw. The
/// fifty-move rule is left out. The first call for each piece takes about a second.
std::optional<Label> solve_ending(const Position& position);

}  // namespace hunch

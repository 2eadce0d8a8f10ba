#pragma once

#include <string>

#include "chess/types.h"
#include "model/trunks/trunk.h"

namespace hunch {

/// The steps in file and rank from one square to another, each from -7 to 7.
inline constexpr int kOffsets = 15 * 15;

constexpr int offset_between(Square from, Square to) {
  return (rank_of(to) - rank_of(from) + 7) * 15 + file_of(to) - file_of(from) + 7;
}

/// [heads, 64, 64]: a bias for each pair of squares, plus one for the offset between them, which
/// learns faster and starts out as the ways that pieces move.
Value square_bias(Graph& graph, const std::string& name, int heads);

}  // namespace hunch

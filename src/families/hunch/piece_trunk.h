#pragma once

#include "model/trunks/trunk.h"
#include "util/settings.h"

namespace hunch {

inline constexpr std::string_view kPieceTrunk = "pieces";

struct PieceSettings {
  int square_blocks = 0;

  void fields(auto&& field) {
    field("square_blocks", square_blocks, "Blocks over all the squares, after those over pieces",
          Range{0, 256});
  }
};

/// A transformer over the pieces alone, which fill about a third of the squares. Each piece first
/// hears from the squares that it bears on, and at the end tells them what it has found. Any
/// square blocks follow, in which empty squares can pass that on.
Stream piece_trunk(Graph& graph, const ModelSpec& spec, Stream squares);

}  // namespace hunch

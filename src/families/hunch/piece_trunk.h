#pragma once

#include "model/trunks/trunk.h"

namespace hunch {

inline constexpr std::string_view kPieceTrunk = "pieces";

/// A transformer over the pieces alone, which fill about a third of the squares. Each piece first
/// hears from the squares that it bears on, and at the end tells them what it has found.
Stream piece_trunk(Graph& graph, const ModelSpec& spec, Stream squares);

}  // namespace hunch

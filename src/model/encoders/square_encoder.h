#pragma once

#include <memory>

#include "model/encoder.h"

namespace hunch {

/// A from-to policy has this many entries for each square: 64 destinations, then three directions
/// times four pieces for promotions. That makes 4,864 moves.
inline constexpr int kMovesPerSquare = 76;

// Both give 64 square tokens, a global vector and a list of the legal moves; the spec's switches
// say which features go with them. An input that is switched off has a last axis of 0.

std::unique_ptr<Encoder> make_tactical_encoder(const ModelSpec& spec);

/// With Chessbook-1's global vector, and its fading marks of the last moves.
std::unique_ptr<Encoder> make_chessbook_encoder(const ModelSpec& spec);

}  // namespace hunch

// The inputs that the published Maia networks were trained on.
#pragma once

#include <memory>

#include "model/encoder.h"

namespace hunch {

/// lc0's planes: eight boards of 13, then castling, the side to move and the fifty-move count.
inline constexpr int kLc0Planes = 112;
/// Its policy has a plane for each kind of move, of which 73 are used.
inline constexpr int kLc0PolicyPlanes = 80;

std::unique_ptr<Encoder> make_maia1_encoder(const ModelSpec& spec);

/// The board, `history_planes` earlier ones, and the two ratings.
std::unique_ptr<Encoder> make_maia3_encoder(const ModelSpec& spec);

}  // namespace hunch

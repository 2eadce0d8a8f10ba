#pragma once

#include "model/encoder.h"

namespace hunch {

/// The square encoder, with Chessbook-1's global vector and its fading marks of the last moves.
std::unique_ptr<Encoder> make_chessbook_encoder(const ModelSpec& spec);

}  // namespace hunch

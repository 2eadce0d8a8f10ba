#pragma once

#include "model/encoder.h"

namespace hunch {

/// A FEN padded to 77 characters, then a move. So each move is a row of the batch.
std::unique_ptr<Encoder> make_fen_encoder(const ModelSpec& spec);

}  // namespace hunch

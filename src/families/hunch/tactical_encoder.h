#pragma once

#include "model/encoder.h"

namespace hunch {

/// The square encoder, with Hunch's own global vector.
std::unique_ptr<Encoder> make_tactical_encoder(const ModelSpec& spec);

}  // namespace hunch

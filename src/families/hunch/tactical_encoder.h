#pragma once

#include "model/encoder.h"

namespace hunch {

/// The square encoder, with Hunch's own global vector, and the inputs of the trunk over pieces if
/// the spec has that.
std::unique_ptr<Encoder> make_tactical_encoder(const ModelSpec& spec);

}  // namespace hunch

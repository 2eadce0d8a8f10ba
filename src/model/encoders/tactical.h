#pragma once

#include <memory>

#include "model/encoder.h"

namespace hunch {

/// Hunch's own encoder: 64 square tokens with tactical facts, a global vector of ratings and
/// clocks, and facts about each legal move.
std::unique_ptr<Encoder> make_tactical_encoder(const ModelSpec& spec);

}  // namespace hunch

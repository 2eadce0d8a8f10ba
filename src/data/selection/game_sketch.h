#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "data/selection/selection.h"

namespace hunch {

/// What a model remembers of which games it was trained on: a Bloom filter of at most 256 KB over a
/// fixed share of them, chosen by hash.
std::string make_sketch(const Selection& games);

/// Whether the game with this encoded record is in the sketch; nothing if the sketch cannot tell.
/// A wrong yes comes about once in a thousand games.
std::optional<bool> sketch_contains(std::string_view sketch, std::string_view record);

}  // namespace hunch

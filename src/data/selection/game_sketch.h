#pragma once

#include <string>
#include <string_view>

#include "data/selection/selection.h"
#include "data/selection/test_set.h"

namespace hunch {

/// What a model remembers of which games it was trained on: a Bloom filter of at most 256 KB over a
/// fixed share of them, chosen by hash.
std::string make_sketch(const Selection& games, GameHash hash = GameHash::Identity);

/// An estimate of the share of the set's games that are in the sketch. It is 0 if so few are found
/// that the filter's false hits, about one in a thousand, could explain them.
double share_in_sketch(std::string_view sketch, const TestSet& set);

}  // namespace hunch

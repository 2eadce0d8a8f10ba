// First weights that know the board's shape, for a transformer that reads plain tokens.
//
// From random weights, such a network spends most of a short run finding out which squares share a
// line, and which two a move's token stands for. Nothing here says how a piece moves.
#pragma once

#include "graph/tensor.h"
#include "model/encoder.h"
#include "model/spec.h"

namespace hunch {

/// An Error if the spec has no such tokens, or too few channels.
void check_board_start(const ModelSpec& spec, const Encoder& encoder);

/// Changes the spec's random first weights into those.
void start_from_board(const ModelSpec& spec, const Encoder& encoder, uint64_t seed,
                      Tensors& weights);

}  // namespace hunch

#pragma once

#include "model/trunks/trunk.h"

namespace hunch {

Stream transformer_trunk(Graph& graph, const ModelSpec& spec, Stream stream);

/// One pre-norm transformer block.
Stream transformer_block(Graph& graph, const ModelSpec& spec, const std::string& name,
                         Stream stream);

/// A block's feed-forward layers, on normalised tokens.
Value feed_forward(Graph& graph, const ModelSpec& spec, const std::string& name, Value x);

/// The width of a block's inner layer.
int64_t inner_width(const ModelSpec& spec);

/// An Error unless the heads divide the width.
void check_heads(const ModelSpec& spec);

}  // namespace hunch

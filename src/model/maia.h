// The published Maia networks, whole: their own embeddings, blocks and heads.
#pragma once

#include "graph/graph.h"
#include "model/spec.h"

namespace hunch {

/// An lc0 ResNet with a convolutional policy and a win-draw-loss head.
void build_maia1(Graph& graph, const ModelSpec& spec);

/// A post-norm transformer with a geometric attention bias. Its think-time head, which its own
/// engine ignores, is left out.
void build_maia3(Graph& graph, const ModelSpec& spec);

}  // namespace hunch

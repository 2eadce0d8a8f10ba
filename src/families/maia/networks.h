// The published Maia networks, whole: their own embeddings, blocks and heads.
#pragma once

#include "graph/graph.h"
#include "model/spec.h"

namespace hunch {

struct MaiaSettings {
  int bias_width = 64;
  int bias_square_width = 0;
  int rating_width = 128;

  void fields(auto&& field) {
    field("bias_width", bias_width, "Of Maia-3's summary of the board", Range{1, 8192});
    field("bias_square_width", bias_square_width,
          "What each square gives to that summary; 0 takes their mean", Range{0, 8192});
    field("rating_width", rating_width, "Of Maia-3's embedding of a rating", Range{1, 8192});
  }
};

/// An lc0 ResNet with a convolutional policy and a win-draw-loss head.
void build_maia1(Graph& graph, const ModelSpec& spec);

/// A post-norm transformer with a geometric attention bias. Its think-time head, which its own
/// engine ignores, is left out.
void build_maia3(Graph& graph, const ModelSpec& spec);

}  // namespace hunch

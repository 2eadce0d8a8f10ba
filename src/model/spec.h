#pragma once

#include <string>

#include "util/settings.h"

namespace hunch {

/// A network's architecture: the [model] table of a preset. Model files store it, and take the
/// default for any key they lack, so a default must never change.
struct ModelSpec {
  std::string encoder = "tactical";
  int width = 64;
  int depth = 3;
  int heads = 4;
  double ffn_ratio = 2;
  std::string activation = "relu";
  std::string norm = "layer";
  bool square_bias = true;
  double dropout = 0;
  int policy_width = 64;
  bool result_head = true;

  void fields(auto&& field) {
    field("encoder", encoder, "What the network is shown");
    field("width", width, "Channels per token", Range{1, 8192});
    field("depth", depth, "Transformer blocks", Range{0, 256});
    field("heads", heads, "Attention heads", Range{1, 256});
    field("ffn_ratio", ffn_ratio, "Feed-forward width over token width", Range{0.25, 16});
    field("activation", activation, "Of the feed-forward layers");
    field("norm", norm, "'layer' or 'rms'");
    field("square_bias", square_bias, "Learn an attention bias for each pair of squares");
    field("dropout", dropout, "On each block's two outputs", Range{0, 0.9});
    field("policy_width", policy_width, "Hidden width of the network that scores a move",
          Range{1, 8192});
    field("result_head", result_head, "Also predict win, draw and loss");
  }
};

}  // namespace hunch

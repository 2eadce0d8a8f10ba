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
  bool time_head = false;
  bool square_features = true;
  bool move_features = true;
  int history_planes = 0;
  bool film = false;
  int dynamic_bias = 0;
  bool gated_ffn = false;
  std::string policy = "moves";
  bool policy_block = false;
  bool value_block = false;
  int future_plies = 0;

  void fields(auto&& field) {
    field("encoder", encoder, "'tactical' or 'chessbook'");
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
    field("time_head", time_head, "Also predict each move's think time");
    field("square_features", square_features, "Show tactical facts about each square");
    field("move_features", move_features, "Show tactical facts about each legal move");
    field("history_planes", history_planes, "Earlier boards to show", Range{0, 64});
    field("film", film, "Condition each norm on ratings and clocks, instead of adding them");
    field("dynamic_bias", dynamic_bias, "Width of Smolgen's code for each head; 0 for none",
          Range{0, 4096});
    field("gated_ffn", gated_ffn, "Gate the feed-forward layers: with 'silu', SwiGLU");
    field("policy", policy, "'moves' scores each legal move; 'squares' is from x to");
    field("policy_block", policy_block, "Give the policy a block of its own");
    field("value_block", value_block, "Put result and time on a detached block of their own");
    field("future_plies", future_plies, "Later plies to predict in training", Range{0, 16});
  }
};

}  // namespace hunch

#pragma once

#include <string>

#include "model/part_settings.h"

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
  int history_planes = 0;
  bool film = false;
  int dynamic_bias = 0;
  bool gated_ffn = false;
  std::string policy = "moves";
  bool policy_block = false;
  bool value_block = false;
  int ffn_multiple = 1;
  int iterations = 1;
  int base_depth = 0;
  std::string action_values = "none";
  bool engine_trained = false;
  std::string trunk = "transformer";
  bool biases = false;
  std::string pooling = "mean";
  int squeeze_width = 16;
  std::vector<std::string> side_heads = {};
  /// The keys that belong to one family, or to the square encoders.
  PartSettings parts = {};

  bool has_policy() const { return !equals_ignoring_case(policy, "none"); }
  bool answers_from_first_token() const {
    return index_of_name("pooling", pooling, std::array<std::string_view, 2>{"mean", "first"}) == 1;
  }
  bool has_action_values() const { return !equals_ignoring_case(action_values, "none"); }

  void fields(auto&& field) {
    field("encoder", encoder, "What the network is shown");
    field("width", width, "Channels per token", Range{1, 8192});
    field("depth", depth, "Blocks", Range{0, 256});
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
    field("history_planes", history_planes, "Earlier boards to show", Range{0, 64});
    field("film", film, "Condition each norm on ratings and clocks, instead of adding them");
    field("dynamic_bias", dynamic_bias, "Width of Smolgen's code for each head; 0 for none",
          Range{0, 4096});
    field("gated_ffn", gated_ffn, "Gate the feed-forward layers: with 'silu', SwiGLU");
    field("policy", policy, "'moves', 'squares', 'from_to', 'pooled', 'vocabulary' or 'none'");
    field("policy_block", policy_block, "Give the policy a block of its own");
    field("value_block", value_block, "Put result and time on a detached block of their own");
    field("ffn_multiple", ffn_multiple, "Round the feed-forward width up to a multiple of this",
          Range{1, 1024});
    field("iterations", iterations, "Run the blocks this often, with shared weights", Range{1, 64});
    field("base_depth", base_depth, "Depth-muP from this depth; 0 for none", Range{0, 256});
    field("action_values", action_values, "A value for each move: 'none', 'direct' or 'bins'");
    field("engine_trained", engine_trained, "Play the best move, and ignore ratings and clocks");
    field("trunk", trunk, "'transformer', 'pieces', 'resnet', 'vit' or 'mamba'");
    field("biases", biases, "Give every layer of a transformer block a bias");
    field("pooling", pooling, "What sums up the tokens: their 'mean', or the 'first'");
    field("squeeze_width", squeeze_width, "Of a ResNet's squeeze-excitation; 0 for none",
          Range{0, 8192});
    field("side_heads", side_heads, "Heads that only training uses, such as 'legal'");
    parts.list(model_part_settings(), field);
  }
};

}  // namespace hunch

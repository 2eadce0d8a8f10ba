#pragma once

#include <string>

#include "util/settings.h"

namespace hunch {

enum class ActionValueHead : uint8_t { None, Direct, Bins };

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
  int ffn_multiple = 1;
  int iterations = 1;
  int base_depth = 0;
  bool value_head = false;
  std::string action_values = "none";
  int win_bins = 128;
  int mate_bins = 16;
  std::string bin_spacing = "linear";
  std::string bin_decoding = "mean";
  bool engine_trained = false;
  std::string trunk = "transformer";
  bool biases = false;
  std::string pooling = "mean";
  int squeeze_width = 16;
  int patch = 2;
  int states = 16;
  int places = 256;
  int bias_width = 64;
  int bias_square_width = 0;
  int rating_width = 128;
  std::vector<std::string> side_heads = {};
  std::vector<std::string> extra_features = {};
  bool history = true;
  bool motifs = false;
  bool move_messages = false;
  int attack_messages = 0;
  bool move_context = false;

  bool has_policy() const { return !equals_ignoring_case(policy, "none"); }
  bool answers_from_first_token() const {
    return index_of_name("pooling", pooling, std::array<std::string_view, 2>{"mean", "first"}) == 1;
  }
  ActionValueHead action_value_head() const {
    constexpr std::array<std::string_view, 3> kNames = {"none", "direct", "bins"};
    return static_cast<ActionValueHead>(
        index_of_name("kind of action values", action_values, kNames));
  }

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
    field("square_features", square_features, "Show tactical facts about each square");
    field("move_features", move_features, "Show tactical facts about each legal move");
    field("history_planes", history_planes, "Earlier boards to show", Range{0, 64});
    field("film", film, "Condition each norm on ratings and clocks, instead of adding them");
    field("dynamic_bias", dynamic_bias, "Width of Smolgen's code for each head; 0 for none",
          Range{0, 4096});
    field("gated_ffn", gated_ffn, "Gate the feed-forward layers: with 'silu', SwiGLU");
    field("policy", policy, "'moves', 'squares', 'from_to', 'pooled', 'vocabulary' or 'none'");
    field("policy_block", policy_block, "Give the policy a block of its own");
    field("value_block", value_block, "Put result and time on a detached block of their own");
    field("future_plies", future_plies, "Later plies to predict in training", Range{0, 16});
    field("ffn_multiple", ffn_multiple, "Round the feed-forward width up to a multiple of this",
          Range{1, 1024});
    field("iterations", iterations, "Run the blocks this often, with shared weights", Range{1, 64});
    field("base_depth", base_depth, "Depth-muP from this depth; 0 for none", Range{0, 256});
    field("value_head", value_head, "Also predict an engine's score of the position");
    field("action_values", action_values, "A value for each move: 'none', 'direct' or 'bins'");
    field("win_bins", win_bins, "Bins for the chance to win", Range{2, 1 << 16});
    field("mate_bins", mate_bins, "Bins for the distance to mate, on each side", Range{0, 1000});
    field("bin_spacing", bin_spacing, "'linear' or 'arcsin'");
    field("bin_decoding", bin_decoding, "'mean' or 'argmax'");
    field("engine_trained", engine_trained, "Play the best move, and ignore ratings and clocks");
    field("trunk", trunk, "'transformer', 'resnet', 'vit' or 'mamba'");
    field("biases", biases, "Give every layer of a transformer block a bias");
    field("pooling", pooling, "What sums up the tokens: their 'mean', or the 'first'");
    field("squeeze_width", squeeze_width, "Of a ResNet's squeeze-excitation; 0 for none",
          Range{0, 8192});
    field("patch", patch, "Squares along the side of a ViT's patch", Range{1, 8});
    field("states", states, "Mamba's states for each channel", Range{1, 64});
    field("places", places, "Learned positions in a sequence of moves", Range{4, 1 << 14});
    field("bias_width", bias_width, "Of Maia-3's summary of the board", Range{1, 8192});
    field("bias_square_width", bias_square_width,
          "What each square gives to that summary; 0 takes their mean", Range{0, 8192});
    field("rating_width", rating_width, "Of Maia-3's embedding of a rating", Range{1, 8192});
    field("side_heads", side_heads, "Heads that only training uses, such as 'legal'");
    field("extra_features", extra_features, "Square features that an extension adds");
    field("history", history, "Show the moves that led here; without it, only the position");
    field("motifs", motifs, "Add forks, overloads, traps and pawn structure to the features");
    field("move_messages", move_messages, "Tell each square of the moves from it and to it");
    field("attack_messages", attack_messages, "Width of what each block sends along attacks",
          Range{0, 8192});
    field("move_context", move_context, "Let each move see the others, the likeliest most");
  }
};

}  // namespace hunch

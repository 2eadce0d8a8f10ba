#pragma once

#include <string>
#include <vector>

#include "util/settings.h"

namespace hunch {

/// The keys of [model] that the square encoders read, and the layers that use their inputs.
struct SquareSettings {
  bool square_features = true;
  bool move_features = true;
  bool history = true;
  bool motifs = false;
  bool move_messages = false;
  int attack_messages = 0;
  bool move_context = false;
  std::vector<std::string> extra_features = {};
  int time_width = 0;

  void fields(auto&& field) {
    field("square_features", square_features, "Show tactical facts about each square");
    field("move_features", move_features, "Show tactical facts about each legal move");
    field("history", history, "Show the moves that led here; without it, only the position");
    field("motifs", motifs, "Add forks, overloads, traps and pawn structure to the features");
    field("move_messages", move_messages, "Tell each square of the moves from it and to it");
    field("attack_messages", attack_messages, "Width of what each block sends along attacks",
          Range{0, 8192});
    field("move_context", move_context, "Let each move see the others, the likeliest most");
    field("time_width", time_width,
          "Of a small time head that reads the policy's hidden layer; 0 for one with its own",
          Range{0, 8192});
    field("extra_features", extra_features, "Square features that an extension adds");
  }
};

}  // namespace hunch

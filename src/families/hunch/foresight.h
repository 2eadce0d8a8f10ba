// Two heads that only training has. A position's played move is a few bits to learn from, and the
// moves after it add more, at hardly any cost.
#pragma once

#include "model/heads/move_network.h"
#include "util/settings.h"

namespace hunch {

struct ForesightSettings {
  int plan_moves = 0;
  int line_plies = 0;

  void fields(auto&& field) {
    field("plan_moves", plan_moves, "Later moves of the mover's to predict in training",
          Range{0, 8});
    field("line_plies", line_plies, "Plies after the played move to predict in training",
          Range{0, 16});
  }
};

struct ForesightLossSettings {
  double plan_weight = 0.3;
  double line_weight = 0.2;

  void fields(auto&& field) {
    field("plan_weight", plan_weight, "Of each later move's loss");
    field("line_weight", line_weight,
          "Of each square of the reply; each later ply has 0.7 of the last");
  }
};

/// Adds the heads that the spec asks for, on the layer that the policy reads.
void add_foresight(Graph& graph, const ModelSpec& spec, MoveInput& input);

void add_foresight_losses(Losses& losses);

}  // namespace hunch

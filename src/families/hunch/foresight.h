// Two heads that only training has. A position's played move is a few bits to learn from, and the
// moves after it add more, at hardly any cost.
#pragma once

#include "model/heads/move_network.h"
#include "util/settings.h"

namespace hunch {

struct ForesightSettings {
  int plan_moves = 0;
  bool reply_head = false;

  void fields(auto&& field) {
    field("plan_moves", plan_moves, "Later moves of the mover's to predict in training",
          Range{0, 8});
    field("reply_head", reply_head, "Predict the reply to the played move in training");
  }
};

struct ForesightLossSettings {
  double plan_weight = 0.3;
  double reply_weight = 0.2;

  void fields(auto&& field) {
    field("plan_weight", plan_weight, "Of each later move's loss");
    field("reply_weight", reply_weight, "Of the loss of each of the reply's squares");
  }
};

/// Adds the heads that the spec asks for, on the layer that the policy reads.
void add_foresight(Graph& graph, const ModelSpec& spec, MoveInput& input);

void add_foresight_losses(Losses& losses);

}  // namespace hunch

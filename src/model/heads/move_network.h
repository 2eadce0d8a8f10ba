#pragma once

#include "model/heads/head.h"

namespace hunch {

/// A hidden layer for each legal move, from its two squares, its own features and the whole board.
struct MoveLayer {
  MoveLayer(Graph& graph, const ModelSpec& spec, const std::string& name, HeadInput input);

  Value from;  ///< [moves, width]: the token of the square that the move leaves.
  Value to;
  Value sum;  ///< [moves, policy_width], before its activation.
};

/// The activation of `first`, and another hidden layer as wide.
Value second_layer(Graph& graph, const std::string& name, Value first);

/// Two hidden layers for each legal move.
struct MoveNetwork {
  MoveNetwork(Graph& graph, const ModelSpec& spec, HeadInput input);

  MoveLayer moves;
  Value hidden;
};

/// What the heads that score moves read.
class MoveInput : public HeadInput {
 public:
  explicit MoveInput(HeadInput input) : HeadInput(input) {}

  /// It is built when first asked for, so that the policy and the action values share it.
  const MoveNetwork& network(Graph& graph, const ModelSpec& spec);

  /// What the other heads read: the same, with that network's hidden layer if it has been built.
  HeadInput with_moves() const;

 private:
  std::optional<MoveNetwork> network_;
};

}  // namespace hunch

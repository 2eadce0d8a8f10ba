// The kinds of head that a family can add.
#pragma once

#include "graph/graph.h"
#include "model/losses/losses.h"
#include "model/spec.h"

namespace hunch {

/// What a head reads.
struct HeadInput {
  Value tokens;   ///< [batch, tokens, width], normalised.
  Value summary;  ///< [batch, width or twice that]: the pooled tokens, and any condition.
  /// [moves, policy_width]: what the policy or the action values made of each legal move, if they
  /// have a hidden layer for each.
  std::optional<Value> moves = {};
};

/// A head beside the policy. Its output and its loss take its name.
struct Head {
  Value (*build)(Graph&, const ModelSpec&, HeadInput);
  Loss (*loss)(Losses&, Value output);
  /// Whether a spec has it. Without this, `model.side_heads` names it.
  bool (*wanted)(const ModelSpec&) = nullptr;
  /// The mover's chance to win, from a position's output. Without this, play prunes the head.
  double (*chance_to_win)(std::span<const float> output) = nullptr;
};

class MoveInput;

/// Logits [batch, classes] of a part of a move, legal or not, which a policy is put together from.
struct MovePart {
  std::string_view output;
  std::string_view rows;  ///< The input that gives each legal move's place among them.
};

/// A way to score the legal moves.
struct PolicyHead {
  std::string_view needs;  ///< An input that its encoder must have.
  /// Gives logits [moves, 1].
  Value (*build)(Graph&, const ModelSpec&, MoveInput&);
  /// If it is never told the rules: the parts whose probabilities multiply to a move's.
  std::vector<MovePart> parts = {};
  /// Those that it has besides the loss of the choice among legal moves.
  void (*add_losses)(Losses&) = nullptr;
};

/// A way to give each move's value as a row of numbers.
class ActionValues {
 public:
  struct Reading {
    double chance;  ///< To win.
    double worth;   ///< What ranks a move: that chance, which a near mate carries beyond 0 and 1.
  };

  virtual ~ActionValues() = default;

  virtual std::string_view output() const = 0;
  /// From a hidden layer with a row for each move.
  virtual Value build(Graph& graph, Value hidden) const = 0;
  virtual void append_target(const LabelScore& score, const LossSettings& settings,
                             std::vector<float>& out) const = 0;
  /// [moves, 1]. A move without a score has a target of zeros.
  virtual Value loss(Graph& graph, Value output, Value targets) const = 0;
  virtual Reading read(std::span<const float> row) const = 0;
};

}  // namespace hunch

#include "model/heads/move_network.h"

#include "model/layers.h"
#include "model/squares/settings.h"

namespace hunch {
namespace {

/// The second layer, in which each move also sees a mean of all the position's moves, weighted by
/// a first guess at which of them matter.
Value second_layer_in_context(Graph& graph, Value first) {
  const int64_t width = graph.width(first);
  const Value owner = graph.input("move_owner");
  const Value hidden = graph.activate(first, Activation::Relu);
  const Value interest = dense(graph, "policy.interest", hidden, 1, Role::Logits, false);
  // The sigmoid of a log-probability is p / (1 + p).
  const Value weight = graph.activate(graph.move_log_softmax(interest, owner), Activation::Sigmoid);
  const Value mean = graph.embed(graph.multiply(hidden, weight), graph.input("position_moves"));
  const Value context =
      graph.gather(dense(graph, "policy.context", mean, width, Role::Residual, false), owner);
  return graph.activate(graph.add(dense(graph, "policy.hidden", hidden, width), context),
                        Activation::Relu);
}

}  // namespace

MoveLayer::MoveLayer(Graph& graph, const ModelSpec& spec, const std::string& name, HeadInput input)
    : from(graph.gather(input.tokens, graph.input("move_from"))),
      to(graph.gather(input.tokens, graph.input("move_to"))),
      sum(embedding(graph, name + ".paths", "move_paths", spec.policy_width, 0.05F)) {
  const int width = spec.policy_width;
  if (spec.parts.get<SquareSettings>().move_features)
    sum = graph.add(sum, embedding(graph, name + ".features", "move_features", width, 0.1F));
  sum = graph.add(sum, graph.gather(dense(graph, name + ".board", input.summary, width),
                                    graph.input("move_owner")));
  sum = graph.add(sum, dense(graph, name + ".from", from, width, Role::Hidden, false));
  sum = graph.add(sum, dense(graph, name + ".to", to, width, Role::Hidden, false));
  if (graph.has_input("move_targets")) {
    const Value targets = graph.embed(input.tokens, graph.input("move_targets"));
    sum = graph.add(sum, dense(graph, name + ".targets", targets, width, Role::Residual, false));
  }
}

Value second_layer(Graph& graph, const std::string& name, Value first) {
  const Value hidden = graph.activate(first, Activation::Relu);
  return graph.activate(dense(graph, name + ".hidden", hidden, graph.width(first)),
                        Activation::Relu);
}

MoveNetwork::MoveNetwork(Graph& graph, const ModelSpec& spec, HeadInput input)
    : moves(graph, spec, "policy", input),
      hidden(spec.parts.get<SquareSettings>().move_context
                 ? second_layer_in_context(graph, moves.sum)
                 : second_layer(graph, "policy", moves.sum)) {}

const MoveNetwork& MoveInput::network(Graph& graph, const ModelSpec& spec) {
  if (!network_) network_.emplace(graph, spec, *this);
  return *network_;
}

HeadInput MoveInput::with_moves() const {
  return {tokens, summary, network_ ? std::optional(network_->hidden) : std::nullopt};
}

}  // namespace hunch

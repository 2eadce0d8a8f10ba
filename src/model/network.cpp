#include "model/network.h"

#include "model/layers.h"
#include "model/trunk.h"

namespace hunch {
namespace {

/// Scores each legal move from its two squares, its own features and the board as a whole.
Value policy_head(Graph& graph, const ModelSpec& spec, Value tokens, Value summary) {
  const int width = spec.policy_width;
  const Value owners = graph.input("move_owner");
  const Value from = graph.gather(tokens, graph.input("move_from"));
  const Value to = graph.gather(tokens, graph.input("move_to"));

  Value hidden = embedding(graph, "policy.features", "move_features", width, 0.1F);
  hidden = graph.add(hidden, embedding(graph, "policy.paths", "move_paths", width, 0.05F));
  hidden = graph.add(hidden, graph.gather(dense(graph, "policy.board", summary, width), owners));
  hidden = graph.add(hidden, dense(graph, "policy.from", from, width, Role::Hidden, false));
  hidden = graph.add(hidden, dense(graph, "policy.to", to, width, Role::Hidden, false));
  hidden = graph.activate(hidden, Activation::Relu);
  hidden = graph.activate(dense(graph, "policy.hidden", hidden, width), Activation::Relu);
  const Value score = dense(graph, "policy.score", hidden, 1, Role::Logits, false);

  // A weighted dot product between the two squares.
  const Value leaving = dense(graph, "policy.query", from, spec.width);
  const Value arriving = dense(graph, "policy.key", to, spec.width);
  const Value match =
      dense(graph, "policy.match", graph.multiply(leaving, arriving), 1, Role::Logits, false);
  return graph.move_log_softmax(graph.add(score, match), owners);
}

Value result_head(Graph& graph, const ModelSpec& spec, Value summary) {
  const Value hidden =
      graph.activate(dense(graph, "result.hidden", summary, spec.width), Activation::Relu);
  return dense(graph, "result.logits", hidden, 3, Role::Logits);
}

}  // namespace

Graph build_network(const ModelSpec& spec, const Encoder& encoder) {
  Graph graph(encoder.inputs());
  const Trunk trunk = build_trunk(graph, spec);
  const Value summary = graph.concat({graph.mean(trunk.tokens), trunk.condition}, 1);
  graph.output(std::string(kPolicyOutput), policy_head(graph, spec, trunk.tokens, summary));
  if (spec.result_head) graph.output(std::string(kResultOutput), result_head(graph, spec, summary));
  return graph;
}

}  // namespace hunch

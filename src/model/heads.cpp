#include "model/heads.h"

#include <cmath>

#include "model/encoders/square_encoder.h"
#include "model/layers.h"

namespace hunch {
namespace {

/// A hidden layer for each legal move, from its two squares, its own features and the whole board.
struct MoveLayer {
  MoveLayer(Graph& graph, const ModelSpec& spec, const std::string& name, HeadInput input)
      : from(graph.gather(input.tokens, graph.input("move_from"))),
        to(graph.gather(input.tokens, graph.input("move_to"))),
        sum(embedding(graph, name + ".paths", "move_paths", spec.policy_width, 0.05F)) {
    const int width = spec.policy_width;
    if (spec.move_features)
      sum = graph.add(sum, embedding(graph, name + ".features", "move_features", width, 0.1F));
    sum = graph.add(sum, graph.gather(dense(graph, name + ".board", input.summary, width),
                                      graph.input("move_owner")));
    sum = graph.add(sum, dense(graph, name + ".from", from, width, Role::Hidden, false));
    sum = graph.add(sum, dense(graph, name + ".to", to, width, Role::Hidden, false));
  }

  Value from;
  Value to;
  Value sum;
};

Value second_layer(Graph& graph, const std::string& name, Value first) {
  const Value hidden = graph.activate(first, Activation::Relu);
  return graph.activate(dense(graph, name + ".hidden", hidden, graph.width(first)),
                        Activation::Relu);
}

/// [batch, 64, 64]: a logit for each pair of squares.
Value from_times_to(Graph& graph, const std::string& name, Value tokens, int width) {
  const Value from = dense(graph, name + ".from", tokens, width);
  const Value to = dense(graph, name + ".to", tokens, width);
  return graph.scale(graph.matmul(from, to, true), 1 / std::sqrt(static_cast<float>(width)));
}

Value score_by_network(Graph& graph, const ModelSpec& spec, HeadInput input) {
  const MoveLayer moves(graph, spec, "policy", input);
  const Value score = dense(graph, "policy.score", second_layer(graph, "policy", moves.sum), 1,
                            Role::Logits, false);
  // A weighted dot product between the two squares.
  const Value leaving = dense(graph, "policy.query", moves.from, spec.width);
  const Value arriving = dense(graph, "policy.key", moves.to, spec.width);
  return graph.add(score, dense(graph, "policy.match", graph.multiply(leaving, arriving), 1,
                                Role::Logits, false));
}

Value score_by_squares(Graph& graph, const ModelSpec& spec, HeadInput input) {
  const Value pairs = from_times_to(graph, "policy", input.tokens, spec.policy_width);
  const Value promotions =
      dense(graph, "policy.promotion", input.tokens, kMovesPerSquare - 64, Role::Logits);
  const Value all =
      graph.reshape(graph.concat({pairs, promotions}, 2), {Axis::Batch, 64 * kMovesPerSquare, 1});
  return graph.gather(all, graph.input("move_index"));
}

}  // namespace

Value policy_head(Graph& graph, const ModelSpec& spec, HeadInput input) {
  constexpr std::array<std::string_view, 2> kNames = {"moves", "squares"};
  constexpr std::array kScorers = {score_by_network, score_by_squares};
  const Value logits = kScorers[index_of_name("policy", spec.policy, kNames)](graph, spec, input);
  return graph.move_log_softmax(logits, graph.input("move_owner"));
}

Value future_head(Graph& graph, const ModelSpec& spec, HeadInput input) {
  std::vector<Value> plies;
  for (int ply = 0; ply < spec.future_plies; ++ply) {
    const Value pairs = from_times_to(graph, fmt::format("future.{}", ply), input.tokens,
                                      std::max(1, spec.policy_width / 4));
    plies.push_back(graph.reshape(pairs, {Axis::Batch, 1, 64 * 64}));
  }
  return graph.concat(plies, 1);
}

Value result_head(Graph& graph, const ModelSpec& spec, HeadInput input) {
  const Value hidden =
      graph.activate(dense(graph, "result.hidden", input.summary, spec.width), Activation::Relu);
  return dense(graph, "result.logits", hidden, 3, Role::Logits);
}

Value time_head(Graph& graph, const ModelSpec& spec, HeadInput input, Value policy) {
  const int width = spec.policy_width;
  const Value timing = graph.input("move_timing");
  // The surprise twice: on a log scale for rare moves, and nearly as a probability for obvious
  // ones.
  const Value surprise = graph.detach(policy);
  const Value likelihood = graph.scale(graph.activate(surprise, Activation::Sigmoid), 4);
  const Value facts =
      graph.concat({graph.scale(surprise, 0.5F), likelihood, graph.scale(timing, 0.5F)}, 1);
  const Value clocks =
      dense(graph, "time.globals", graph.input("globals"), width, Role::Input, false);

  Value sum = MoveLayer(graph, spec, "time", input).sum;
  sum = graph.add(sum, dense(graph, "time.facts", facts, width, Role::Input, false));
  sum = graph.add(sum, graph.gather(clocks, graph.input("move_owner")));
  const Value hidden = second_layer(graph, "time", sum);
  const Value mean =
      graph.add(dense(graph, "time.mean", hidden, 1, Role::Logits), graph.slice(timing, 1, 0, 1));
  return graph.concat({mean, dense(graph, "time.shape", hidden, 1, Role::Logits)}, 1);
}

}  // namespace hunch

#include "model/heads.h"

#include <cmath>

#include "model/encoders/square_encoder.h"
#include "model/encoders/token_encoders.h"
#include "model/layers.h"
#include "model/network.h"
#include "model/value_bins.h"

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

/// What the heads that score each legal move with a network have in common.
struct MoveNetwork {
  MoveNetwork(Graph& graph, const ModelSpec& spec, HeadInput input)
      : moves(graph, spec, "policy", input),
        hidden(spec.move_context ? second_layer_in_context(graph, moves.sum)
                                 : second_layer(graph, "policy", moves.sum)) {}

  MoveLayer moves;
  Value hidden;
};

Value score_by_network(Graph& graph, const ModelSpec& spec, const MoveNetwork& network) {
  const MoveLayer& moves = network.moves;
  const Value score = dense(graph, "policy.score", network.hidden, 1, Role::Logits, false);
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

/// Adds `logits` [batch, classes] as an output, and gives each move the one that `rows` names.
Value move_part(Graph& graph, std::string_view name, Value logits, std::string_view rows) {
  graph.output(name, logits);
  return graph.gather(graph.reshape(logits, {Axis::Batch, graph.width(logits), 1}),
                      graph.input(rows));
}

Value score_by_from_and_to(Graph& graph, HeadInput input) {
  const Value squares = graph.slice(input.tokens, 1, 0, 64);
  const auto part = [&](std::string_view name, std::string_view rows) {
    const Value logits =
        dense(graph, fmt::format("policy.{}_square", name), squares, 1, Role::Logits);
    return move_part(graph, name, graph.reshape(logits, {Axis::Batch, 64}), rows);
  };
  const Value from = part(kFromOutput, "move_from");
  const Value both = graph.add(from, part(kToOutput, "move_to"));
  // Two squares cannot tell promotions apart, so the queen gets nearly all of their probability.
  return graph.add(both, graph.scale(graph.input("move_underpromotes"), -5));
}

Value score_from_pool(Graph& graph, HeadInput input) {
  const Value pair =
      move_part(graph, kPairOutput,
                dense(graph, "policy.pair", input.summary, 64 * 64, Role::Logits), "move_pair");
  const Value piece = dense(graph, "policy.piece", input.summary, kPromotionClasses, Role::Logits);
  return graph.add(pair, move_part(graph, kPromotionOutput, piece, "move_promotion"));
}

Value score_in_vocabulary(Graph& graph, HeadInput input) {
  const Value logits = dense(graph, "policy.moves", input.summary, kMoveTokens, Role::Logits);
  return move_part(graph, kVocabularyOutput, logits, "move_token");
}

/// [batch, 1968]: for each move that chess allows, the logit of its being legal here.
Value legal_head(Graph& graph, const ModelSpec&, HeadInput input) {
  return dense(graph, "legal.moves", input.summary, kMoveTokens, Role::Logits);
}

/// [batch, 1]: the logit of the mover's chance to win, as an engine sees it.
Value engine_head(Graph& graph, const ModelSpec& spec, HeadInput input) {
  const Value hidden =
      graph.activate(dense(graph, "engine.hidden", input.summary, spec.width), Activation::Relu);
  return dense(graph, "engine.chance", hidden, 1, Role::Logits);
}

}  // namespace

Registry<SideHead>& side_heads() {
  static Registry<SideHead> all("side head", {{"legal", legal_head}, {"engine", engine_head}});
  return all;
}

void add_move_heads(Graph& graph, const ModelSpec& spec, HeadInput input) {
  enum Policy : uint8_t { ByNetwork, BySquares, ByFromAndTo, FromPool, InVocabulary, NoPolicy };
  constexpr std::array<std::string_view, 6> kNames = {"moves",  "squares",    "from_to",
                                                      "pooled", "vocabulary", "none"};
  constexpr std::array kNeeds = {"move_paths", "move_paths", "move_pair", "move_pair",
                                 "move_token"};
  const size_t policy = index_of_name("policy", spec.policy, kNames);
  const bool squares = graph.has_input("move_paths");
  if (policy != NoPolicy && !graph.has_input(kNeeds[policy])) {
    fail("model.policy = '{}' does not fit model.encoder = '{}'", spec.policy, spec.encoder);
  }
  const ActionValueHead values = spec.action_value_head();
  std::optional<MoveNetwork> network;
  if (squares && (policy == ByNetwork || values != ActionValueHead::None))
    network.emplace(graph, spec, input);
  if (policy != NoPolicy) {
    const Value logits = policy == ByNetwork     ? score_by_network(graph, spec, *network)
                         : policy == BySquares   ? score_by_squares(graph, spec, input)
                         : policy == ByFromAndTo ? score_by_from_and_to(graph, input)
                         : policy == FromPool    ? score_from_pool(graph, input)
                                                 : score_in_vocabulary(graph, input);
    graph.output(kPolicyOutput, graph.move_log_softmax(logits, graph.input("move_owner")));
  }
  if (values == ActionValueHead::None) return;
  if (!squares && graph.has_input("move_owner"))
    fail("model.action_values does not fit model.encoder = '{}'", spec.encoder);

  // With a row for each move, the move is the last token.
  const int64_t last = graph.shape(input.tokens)[1].size - 1;
  const Value hidden =
      network ? network->hidden
              : graph.reshape(graph.slice(input.tokens, 1, last, 1), {Axis::Batch, spec.width});
  if (values == ActionValueHead::Direct) {
    graph.output(kActionValueOutput, dense(graph, "action_values.direct", hidden, 2, Role::Logits));
  } else {
    graph.output(kValueBinsOutput,
                 dense(graph, "action_values.bins", hidden, ValueBins(spec).size(), Role::Logits));
  }
}

Value value_head(Graph& graph, HeadInput input) {
  const Value value =
      graph.activate(dense(graph, "value.score", input.summary, 1, Role::Logits), Activation::Tanh);
  // A board that is seen from White's side is judged from there too.
  return graph.has_input("mover_sign") ? graph.multiply(value, graph.input("mover_sign")) : value;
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

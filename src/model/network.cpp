#include "model/network.h"

#include "model/heads.h"
#include "model/trunk.h"
#include "model/value_bins.h"

namespace hunch {
namespace {

HeadInput head_input(Graph& graph, const ModelSpec& spec, const std::string& norm, Stream stream) {
  const Value tokens = normalized_tokens(graph, spec, norm, stream);
  const Value mean = graph.mean(tokens);
  return {tokens, stream.condition ? graph.concat({mean, *stream.condition}, 1) : mean};
}

/// Names the setting that cannot work, where the graph could only name a shape.
void check_spec(const ModelSpec& spec, const Graph& graph, const Encoder& encoder) {
  const auto refuse = [&](bool wanted, std::string_view key) {
    if (wanted) fail("model.{} does not fit model.encoder = '{}'", key, spec.encoder);
  };
  if (graph.has_input("tokens")) {
    refuse(spec.square_bias, "square_bias");
    refuse(spec.dynamic_bias > 0, "dynamic_bias");
    refuse(spec.film, "film");
    refuse(spec.history_planes > 0, "history_planes");
    refuse(spec.future_plies > 0, "future_plies");
    refuse(spec.time_head, "time_head");
  }
  refuse(encoder.row_per_move() && spec.result_head, "result_head");
  refuse(encoder.row_per_move() && spec.value_head, "value_head");
  if (!spec.has_policy() && (spec.time_head || spec.action_value_head() == ActionValueHead::None)) {
    fail("without a policy, a model needs model.action_values and can have no time head");
  }
  const ValueBins check_names(spec);
}

}  // namespace

Graph build_network(const ModelSpec& spec, const Encoder& encoder) {
  Graph graph(encoder.inputs());
  check_spec(spec, graph, encoder);
  const Stream trunk = build_trunk(graph, spec);
  const HeadInput shared =
      head_input(graph, spec, "final_norm",
                 spec.policy_block ? transformer_block(graph, spec, "policy.block", trunk) : trunk);
  add_move_heads(graph, spec, shared);
  if (spec.value_head) graph.output(kValueOutput, value_head(graph, shared));
  if (!encoder.row_per_move())
    graph.output(kEmbeddingOutput, graph.slice(shared.summary, 1, 0, spec.width));
  if (spec.future_plies > 0) graph.output(kFutureOutput, future_head(graph, spec, shared), true);
  if (!spec.result_head && !spec.time_head) return graph;

  // The time head never shapes the trunk. Without a value block, the result head does.
  HeadInput value = {graph.detach(shared.tokens), graph.detach(shared.summary)};
  if (spec.value_block) {
    Stream detached = {graph.detach(trunk.tokens), {}};
    if (trunk.condition) detached.condition = graph.detach(*trunk.condition);
    value = head_input(graph, spec, "value.norm",
                       transformer_block(graph, spec, "value.block", detached));
  }
  if (spec.result_head)
    graph.output(kResultOutput, result_head(graph, spec, spec.value_block ? value : shared));
  if (spec.time_head) {
    const Value policy = graph.outputs()[*graph.find_output(kPolicyOutput)].value;
    graph.output(kTimeOutput, time_head(graph, spec, value, policy));
  }
  return graph;
}

}  // namespace hunch

#include "model/network.h"

#include "model/heads.h"
#include "model/trunk.h"

namespace hunch {
namespace {

HeadInput head_input(Graph& graph, const ModelSpec& spec, const std::string& norm, Stream stream) {
  const Value tokens = normalized_tokens(graph, spec, norm, stream);
  return {tokens, graph.concat({graph.mean(tokens), stream.condition}, 1)};
}

}  // namespace

Graph build_network(const ModelSpec& spec, const Encoder& encoder) {
  Graph graph(encoder.inputs());
  const Stream trunk = build_trunk(graph, spec);
  const HeadInput shared =
      head_input(graph, spec, "final_norm",
                 spec.policy_block ? transformer_block(graph, spec, "policy.block", trunk) : trunk);
  const Value policy = policy_head(graph, spec, shared);
  graph.output(kPolicyOutput, policy);
  graph.output(kEmbeddingOutput, graph.slice(shared.summary, 1, 0, spec.width));
  if (spec.future_plies > 0) graph.output(kFutureOutput, future_head(graph, spec, shared), true);
  if (!spec.result_head && !spec.time_head) return graph;

  // The time head never shapes the trunk. Without a value block, the result head does.
  HeadInput value = {graph.detach(shared.tokens), graph.detach(shared.summary)};
  if (spec.value_block) {
    const Stream detached = {graph.detach(trunk.tokens), graph.detach(trunk.condition)};
    value = head_input(graph, spec, "value.norm",
                       transformer_block(graph, spec, "value.block", detached));
  }
  if (spec.result_head)
    graph.output(kResultOutput, result_head(graph, spec, spec.value_block ? value : shared));
  if (spec.time_head) graph.output(kTimeOutput, time_head(graph, spec, value, policy));
  return graph;
}

}  // namespace hunch

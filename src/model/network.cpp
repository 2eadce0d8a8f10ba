#include "model/network.h"

#include <algorithm>

#include "model/heads.h"
#include "model/maia.h"
#include "model/trunks/trunks.h"
#include "model/value_bins.h"

namespace hunch {
namespace {

HeadInput head_input(Graph& graph, const ModelSpec& spec, const std::string& norm, Stream stream) {
  const Value tokens = normalized_tokens(graph, spec, norm, stream);
  const Value summary = graph.has_input("answer_token")
                            ? graph.gather(tokens, graph.input("answer_token"))
                        : spec.answers_from_first_token()
                            ? graph.reshape(graph.slice(tokens, 1, 0, 1), {Axis::Batch, spec.width})
                            : graph.mean(tokens);
  return {tokens, stream.condition ? graph.concat({summary, *stream.condition}, 1) : summary};
}

bool is_maia(const Graph& graph) { return graph.has_input("planes") || graph.has_input("boards"); }

/// Names the setting that cannot work, where the graph could only name a shape.
void check_spec(const ModelSpec& spec, const Graph& graph, const Encoder& encoder) {
  const auto refuse = [&](bool wanted, std::string_view key) {
    if (wanted) fail("model.{} does not fit model.encoder = '{}'", key, spec.encoder);
  };
  refuse(!graph.has_input("extra_features") && !spec.extra_features.empty(), "extra_features");
  refuse(!graph.has_input("history_marks") && !spec.history, "history");
  if (!graph.has_input("position_moves")) {
    refuse(spec.motifs, "motifs");
    refuse(spec.move_messages, "move_messages");
    refuse(spec.attack_messages > 0, "attack_messages");
    refuse(spec.move_context, "move_context");
  }
  if (is_maia(graph)) {
    // Their networks are fixed but for their sizes.
    const Json usual = write_settings(ModelSpec{});
    const Json given = write_settings(spec);
    for (const char* key : {"time_head", "result_head", "film", "gated_ffn", "policy",
                            "policy_block", "value_block", "future_plies", "iterations",
                            "value_head", "action_values", "trunk", "pooling", "side_heads"}) {
      refuse(given[key] != usual[key], key);
    }
  }
  if (encoder.reads_whole_game()) {
    refuse(trunks().at(spec.trunk) != transformer_trunk, "trunk");
    refuse(spec.iterations > 1, "iterations");
    refuse(spec.answers_from_first_token(), "pooling");
  }
  refuse(encoder.reads_result() && spec.result_head, "result_head");
  refuse(encoder.row_per_move() && !spec.side_heads.empty(), "side_heads");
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

void add_trunk_and_heads(Graph& graph, const ModelSpec& spec, const Encoder& encoder) {
  const Stream trunk = build_trunk(graph, spec, encoder);
  const HeadInput shared =
      head_input(graph, spec, "final_norm",
                 spec.policy_block ? transformer_block(graph, spec, "policy.block", trunk) : trunk);
  add_move_heads(graph, spec, shared);
  graph.mark_policy_after(shared.summary);
  if (spec.value_head) graph.output(kValueOutput, value_head(graph, shared));
  if (!encoder.row_per_move())
    graph.output(kEmbeddingOutput, graph.slice(shared.summary, 1, 0, spec.width));
  if (spec.future_plies > 0) graph.output(kFutureOutput, future_head(graph, spec, shared), true);
  for (const std::string& name : spec.side_heads)
    graph.output(name, side_heads().at(name)(graph, spec, shared), true);
  if (!spec.result_head && !spec.time_head) return;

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
}

}  // namespace

Graph build_network(const ModelSpec& spec, const Encoder& encoder) {
  Graph graph(encoder.inputs());
  check_spec(spec, graph, encoder);
  if (is_maia(graph)) {
    (graph.has_input("planes") ? build_maia1 : build_maia3)(graph, spec);
  } else {
    add_trunk_and_heads(graph, spec, encoder);
  }
  return graph;
}

Graph build_step_network(const ModelSpec& spec, const Encoder& encoder) {
  std::vector<InputSpec> inputs = encoder.inputs();
  for (InputSpec& input : inputs) std::ranges::replace(input.shape, Dim(Axis::Sequence), Dim(1));
  const Graph whole = build_network(spec, encoder);
  for (const Output& output : whole.outputs()) {
    if (output.name.starts_with(kCacheOutputs))
      inputs.push_back({past_input(output.name), whole.shape(output.value)});
  }
  Graph graph(std::move(inputs));
  add_trunk_and_heads(graph, spec, encoder);
  return graph.for_play();
}

}  // namespace hunch

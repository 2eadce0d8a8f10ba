#include "model/network.h"

#include <algorithm>

#include "model/family.h"
#include "model/heads/game_heads.h"
#include "model/heads/move_heads.h"
#include "model/heads/move_network.h"
#include "model/layers.h"
#include "model/squares/settings.h"
#include "model/trunks/transformer.h"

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

/// Names the setting that cannot work, where the graph could only name a shape.
void check_spec(const ModelSpec& spec, const Graph& graph, const Encoder& encoder) {
  const auto refuse = [&](bool given, std::string_view key) { refuse_setting(spec, given, key); };
  if (!graph.has_input("pieces")) {
    const auto squares = spec.parts.get<SquareSettings>();
    refuse(!squares.extra_features.empty(), "extra_features");
    refuse(!squares.history, "history");
    refuse(squares.motifs, "motifs");
    refuse(squares.move_messages, "move_messages");
    refuse(squares.attack_messages > 0, "attack_messages");
    refuse(squares.move_context, "move_context");
    refuse(squares.time_width > 0, "time_width");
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
    refuse(spec.time_head, "time_head");
  }
  refuse(encoder.row_per_move() && spec.result_head, "result_head");
  if (!spec.has_policy() && (spec.time_head || !spec.has_action_values())) {
    fail("without a policy, a model needs model.action_values and can have no time head");
  }
}

}  // namespace

void refuse_setting(const ModelSpec& spec, bool given, std::string_view key) {
  if (given) fail("model.{} does not fit model.encoder = '{}'", key, spec.encoder);
}

Stream Encoder::embed(Graph& graph, const ModelSpec& spec) const {
  constexpr float kDeviation = 0.5F;
  const Value x = embedding(graph, "embed.tokens", "tokens", spec.width, kDeviation);
  const Value places =
      graph.has_input("places")
          ? embedding(graph, "embed.places", "places", spec.width, kDeviation)
          : graph.parameter({"embed.places.weight", {graph.shape(x)[1], spec.width}, {kDeviation}});
  return {graph.add(x, places), {}, first_square()};
}

void Encoder::build(Graph& graph, const ModelSpec& spec) const {
  const Stream trunk = trunks().at(spec.trunk)(graph, spec, embed(graph, spec));
  const HeadInput shared =
      head_input(graph, spec, "final_norm",
                 spec.policy_block ? transformer_block(graph, spec, "policy.block", trunk) : trunk);
  MoveInput moves(shared);
  add_move_heads(graph, spec, moves);
  graph.mark_policy_after(shared.summary);
  for (const auto& [name, head] : heads_of(spec))
    graph.output(name, head->build(graph, spec, moves.with_moves()),
                 head->chance_to_win == nullptr);
  if (!row_per_move())
    graph.output(kEmbeddingOutput, graph.slice(shared.summary, 1, 0, spec.width));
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
    const Value policy = graph.output_value(kPolicyOutput);
    graph.output(kTimeOutput, time_head(graph, spec, value, moves, policy));
  }
}

Graph build_network(const ModelSpec& spec, const Encoder& encoder) {
  Graph graph(encoder.inputs());
  check_spec(spec, graph, encoder);
  encoder.build(graph, spec);
  return graph.without_unread_tokens();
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
  encoder.build(graph, spec);
  return graph.for_play();
}

}  // namespace hunch

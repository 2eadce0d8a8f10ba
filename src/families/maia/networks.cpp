#include "families/maia/networks.h"

#include <cmath>
#include <limits>

#include "families/maia/encoders.h"
#include "model/layers.h"
#include "model/network.h"
#include "model/trunks/residual_block.h"
#include "model/trunks/transformer.h"

namespace hunch {
namespace {

/// The networks are fixed but for their sizes.
void refuse_other_heads_and_trunks(const ModelSpec& spec) {
  const Json usual = write_settings(ModelSpec{});
  const Json given = write_settings(spec);
  for (const char* key : {"time_head", "result_head", "film", "gated_ffn", "policy", "policy_block",
                          "value_block", "future_plies", "iterations", "value_head",
                          "position_value", "action_values", "trunk", "pooling", "side_heads"}) {
    refuse_setting(spec, given[key] != usual[key], key);
  }
}

Value relu(Graph& graph, Value x) { return graph.activate(x, Activation::Relu); }

/// For each move, the element of `logits` [batch, ...] that the input `rows` names.
Value pick(Graph& graph, Value logits, std::string_view rows) {
  const int64_t count = element_count(graph.shape(logits), {.batch = 1});
  return graph.gather(graph.reshape(logits, {Axis::Batch, count, 1}), graph.input(rows));
}

Value geometric_bias(Graph& graph, const ModelSpec& spec, const std::string& name, Value x) {
  const auto layer = [&](const std::string& part, Value in, int64_t width) {
    const Value hidden = graph.activate(dense(graph, name + part, in, width), Activation::Gelu);
    return normalize(graph, name + part + "_norm", hidden, NormKind::Layer);
  };
  const auto settings = spec.parts.get<MaiaSettings>();
  const int64_t per_square = settings.bias_square_width;
  const Value board = per_square == 0
                          ? graph.mean(x)
                          : graph.reshape(dense(graph, name + ".compress", x, per_square),
                                          {Axis::Batch, 64 * per_square});
  const int64_t code = spec.dynamic_bias;
  const Value codes =
      layer(".codes", layer(".summary", board, settings.bias_width), spec.heads * code);
  const Value expand = graph.parameter({"blocks.dynamic_bias.weight", {64 * 64, code}});
  return graph.reshape(graph.linear(graph.reshape(codes, {Axis::Batch, spec.heads, code}), expand),
                       {Axis::Batch, spec.heads, 64, 64});
}

Value post_norm_block(Graph& graph, const ModelSpec& spec, const std::string& name, Value x) {
  const auto join = [&](const char* norm, Value branch) {
    const Value gain = graph.parameter({name + norm + ".weight", {spec.width}, {.mean = 1}});
    x = graph.norm(graph.add(x, branch), NormKind::Rms, std::numeric_limits<float>::epsilon(),
                   gain);
  };
  const auto project = [&](const char* part, Value in, Role role = Role::Hidden) {
    return dense(graph, name + ".attention" + part, in, spec.width, role, false);
  };
  const Value bias = geometric_bias(graph, spec, name + ".attention.bias", x);
  const Value queries = project(".query", x);
  const Value keys = project(".key", x);
  const Value values = project(".value", x);
  const Value attended = graph.attention(queries, keys, values, {spec.heads, bias});
  join(".attention_norm", project(".output", attended, Role::Residual));
  const Value hidden =
      graph.activate(dense(graph, name + ".ffn.up", x, inner_width(spec)), Activation::Gelu);
  join(".ffn_norm", dense(graph, name + ".ffn.down", hidden, spec.width, Role::Residual));
  return x;
}

}  // namespace

void build_maia1(Graph& graph, const ModelSpec& spec) {
  refuse_other_heads_and_trunks(spec);
  Value x =
      relu(graph, convolve(graph, "embed.planes", graph.input("planes"), spec.width, Role::Input));
  for (int block = 0; block < spec.depth; ++block)
    x = residual_block(graph, spec, fmt::format("blocks.{}", block), x);

  const Value hidden = relu(graph, convolve(graph, "policy.hidden", x, spec.policy_width));
  const Value planes = convolve(graph, "policy.planes", hidden, kLc0PolicyPlanes, Role::Logits);
  graph.output(kPolicyOutput, graph.move_log_softmax(pick(graph, planes, "move_index"),
                                                     graph.input("move_owner")));

  graph.mark_policy_after(x);

  constexpr int kValuePlanes = 32;
  constexpr int kValueWidth = 128;
  const Value squares = graph.reshape(relu(graph, dense(graph, "result.squares", x, kValuePlanes)),
                                      {Axis::Batch, 64 * kValuePlanes});
  const Value value = relu(graph, dense(graph, "result.hidden", squares, kValueWidth));
  graph.output(kResultOutput, dense(graph, "result.logits", value, 3, Role::Logits));
  graph.output(kEmbeddingOutput, graph.mean(x));
}

void build_maia3(Graph& graph, const ModelSpec& spec) {
  refuse_other_heads_and_trunks(spec);
  check_heads(spec);
  const int64_t rating_width = spec.parts.get<MaiaSettings>().rating_width;
  if (spec.dynamic_bias == 0) fail("model.encoder = 'maia3' needs model.dynamic_bias");
  const Value ratings = graph.reshape(
      dense(graph, "embed.rating", graph.input("ratings"), rating_width, Role::Input, false),
      {Axis::Batch, 2 * rating_width});
  Value x =
      graph.add(embedding(graph, "embed.boards", "boards", spec.width, 0.3F),
                per_token(graph, dense(graph, "embed.ratings", ratings, spec.width, Role::Input)));
  for (int block = 0; block < spec.depth; ++block)
    x = post_norm_block(graph, spec, fmt::format("blocks.{}", block), x);
  x = normalize(graph, "final_norm", x, NormKind::Layer);

  const float root = std::sqrt(static_cast<float>(spec.width));
  const Value from = dense(graph, "policy.from", x, spec.width, Role::Hidden, false);
  const Value to = dense(graph, "policy.to", x, spec.width, Role::Hidden, false);
  const Value plain = graph.scale(pick(graph, graph.matmul(from, to, true), "move_pair"), 1 / root);
  const Value pieces = dense(graph, "policy.promotion", to, 4, Role::Logits, false);
  const Value promotion = graph.multiply(graph.scale(pick(graph, pieces, "move_promotion"), root),
                                         graph.input("move_promotes"));
  graph.output(kPolicyOutput,
               graph.move_log_softmax(graph.add(plain, promotion), graph.input("move_owner")));

  graph.mark_policy_after(x);

  const Value mean = graph.mean(x);
  const Value summary = normalize(graph, "result.norm", mean, NormKind::Layer);
  const Value value = relu(graph, dense(graph, "result.hidden", summary, spec.width));
  graph.output(kResultOutput, dense(graph, "result.logits", value, 3, Role::Logits));
  graph.output(kEmbeddingOutput, mean);
}

}  // namespace hunch

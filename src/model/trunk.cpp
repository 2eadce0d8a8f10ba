#include "model/trunk.h"

#include <cmath>

#include "model/attention_bias.h"
#include "model/layers.h"

namespace hunch {
namespace {

Value attention_layer(Graph& graph, const ModelSpec& spec, const std::string& name, Stream stream) {
  const Value queries =
      dense(graph, name + ".query", stream.tokens, spec.width, Role::Hidden, false);
  const Value keys = dense(graph, name + ".key", stream.tokens, spec.width, Role::Hidden, false);
  const Value values =
      dense(graph, name + ".value", stream.tokens, spec.width, Role::Hidden, false);
  AttentionOptions options{.heads = spec.heads};
  if (spec.square_bias) options.bias = square_bias(graph, name, spec.heads);
  if (spec.dynamic_bias > 0) {
    const Value generated = dynamic_bias(graph, spec, name + ".bias", stream);
    options.bias = options.bias ? graph.add(generated, *options.bias) : generated;
  }
  return dense(graph, name + ".output", graph.attention(queries, keys, values, options), spec.width,
               Role::Residual, false);
}

Value feed_forward(Graph& graph, const ModelSpec& spec, const std::string& name, Value x) {
  const auto activation =
      static_cast<Activation>(index_of_name("activation", spec.activation, kActivationNames));
  const int64_t least = std::max<int64_t>(1, std::llround(spec.ffn_ratio * spec.width));
  const int64_t width = (least + spec.ffn_multiple - 1) / spec.ffn_multiple * spec.ffn_multiple;
  Value hidden = graph.activate(dense(graph, name + ".up", x, width), activation);
  if (spec.gated_ffn) hidden = graph.multiply(hidden, dense(graph, name + ".gated", x, width));
  return dense(graph, name + ".down", hidden, spec.width, Role::Residual, false);
}

Value embed_squares(Graph& graph, const ModelSpec& spec) {
  Value x = embedding(graph, "embed.pieces", "pieces", spec.width, 0.1F);
  if (spec.square_features)
    x = graph.add(x, embedding(graph, "embed.squares", "square_features", spec.width, 0.1F));
  if (spec.history_planes > 0)
    x = graph.add(x, embedding(graph, "embed.history", "history_planes", spec.width, 0.03F));
  if (const Value marks = graph.input("history_marks"); graph.width(marks) > 0) {
    x = graph.add(x, dense(graph, "embed.marks", marks, spec.width, Role::Input, false));
  }
  return x;
}

Stream embed(Graph& graph, const ModelSpec& spec) {
  if (graph.has_input("tokens")) {
    constexpr float kDeviation = 0.5F;
    const Value x = embedding(graph, "embed.tokens", "tokens", spec.width, kDeviation);
    return {
        graph.add(x, graph.parameter(
                         {"embed.places.weight", {graph.shape(x)[1], spec.width}, {kDeviation}})),
        {}};
  }
  const Value condition =
      graph.activate(dense(graph, "embed.globals", graph.input("globals"), spec.width, Role::Input),
                     Activation::Silu);
  return {embed_squares(graph, spec), condition};
}

}  // namespace

double depth_factor(const ModelSpec& spec) {
  const int depth = spec.depth * spec.iterations;
  return spec.base_depth == 0 || depth == 0
             ? 1
             : std::sqrt(static_cast<double>(spec.base_depth) / depth);
}

Value normalized_tokens(Graph& graph, const ModelSpec& spec, const std::string& name,
                        Stream stream) {
  const auto kind = static_cast<NormKind>(index_of_name("norm", spec.norm, kNormNames));
  if (!spec.film) return normalize(graph, name, stream.tokens, kind);
  const Value gain =
      graph.add(dense(graph, name + ".gamma", *stream.condition, spec.width, Role::Residual, false),
                graph.parameter({name + ".weight", {spec.width}, {.mean = 1}}));
  const Value bias =
      dense(graph, name + ".beta", *stream.condition, spec.width, Role::Residual, false);
  const Value scaled =
      graph.multiply(graph.norm(stream.tokens, kind, kNormEpsilon), per_token(graph, gain));
  return graph.add(scaled, per_token(graph, bias));
}

Stream transformer_block(Graph& graph, const ModelSpec& spec, const std::string& name,
                         Stream stream) {
  const auto join = [&](Value branch) {
    if (depth_factor(spec) != 1)
      branch = graph.scale(branch, static_cast<float>(depth_factor(spec)));
    stream.tokens =
        graph.add(stream.tokens, graph.dropout(branch, static_cast<float>(spec.dropout)));
  };
  if (!spec.film && stream.condition) {
    const Value shift =
        dense(graph, name + ".condition", *stream.condition, spec.width, Role::Residual);
    stream.tokens = graph.add(stream.tokens, per_token(graph, shift));
  }
  const Value normalized = normalized_tokens(graph, spec, name + ".attention_norm", stream);
  join(attention_layer(graph, spec, name + ".attention", {normalized, stream.condition}));
  join(feed_forward(graph, spec, name + ".ffn",
                    normalized_tokens(graph, spec, name + ".ffn_norm", stream)));
  return stream;
}

Stream build_trunk(Graph& graph, const ModelSpec& spec) {
  if (spec.width % spec.heads != 0) {
    fail("model.width ({}) must be a multiple of model.heads ({})", spec.width, spec.heads);
  }
  Stream stream = embed(graph, spec);
  for (int turn = 0; turn < spec.iterations; ++turn) {
    if (spec.iterations > 1) {
      stream.tokens = graph.add(
          stream.tokens,
          graph.parameter({fmt::format("embed.iteration.{}", turn), {spec.width}, {0.1F}}));
    }
    for (int index = 0; index < spec.depth; ++index) {
      stream = transformer_block(graph, spec, fmt::format("blocks.{}", index), stream);
    }
  }
  return stream;
}

}  // namespace hunch

#include <cmath>

#include "model/trunks/transformer.h"

#include "model/family.h"
#include "model/layers.h"
#include "model/network.h"
#include "model/squares/settings.h"
#include "model/trunks/square_bias.h"

namespace hunch {
namespace {

/// Gives `rows` out for a cache, and returns them behind those that the cache already holds.
Value through_cache(Graph& graph, const std::string& name, Value rows) {
  const std::string output = fmt::format("{}{}", kCacheOutputs, name);
  graph.output(output, rows);
  const std::string past = past_input(output);
  return graph.has_input(past) ? graph.concat({graph.input(past), rows}, 1) : rows;
}

Value attention_layer(Graph& graph, const ModelSpec& spec, const std::string& name, Stream stream) {
  const auto project = [&](const char* part) {
    return dense(graph, name + part, stream.tokens, spec.width, Role::Hidden, spec.biases);
  };
  const Value queries = project(".query");
  Value keys = project(".key");
  Value values = project(".value");
  AttentionOptions options{.heads = spec.heads, .causal = graph.has_input("answer_token")};
  if (options.causal) {
    keys = through_cache(graph, name + ".keys", keys);
    values = through_cache(graph, name + ".values", values);
  }
  if (spec.square_bias) options.bias = square_bias(graph, name, spec.heads);
  for (const AttentionBias bias : attention_biases()) {
    if (const auto generated = bias(graph, spec, name + ".bias", stream))
      options.bias = options.bias ? graph.add(*generated, *options.bias) : *generated;
  }
  return dense(graph, name + ".output", graph.attention(queries, keys, values, options), spec.width,
               Role::Residual, spec.biases);
}

/// Each square hears from the pieces that bear on it, and each piece from those that it bears on.
Value attack_messages(Graph& graph, const ModelSpec& spec, const std::string& name, Value x) {
  const int64_t width = spec.parts.get<SquareSettings>().attack_messages;
  const Value sent = graph.activate(dense(graph, name + ".send", x, 2 * width), Activation::Relu);
  const Value received =
      graph.embed(graph.reshape(sent, {Axis::Batch, 2 * 64, width}), graph.input("contacts"));
  return dense(graph, name + ".receive", received, spec.width, Role::Residual, false);
}

}  // namespace

Value feed_forward(Graph& graph, const ModelSpec& spec, const std::string& name, Value x) {
  const auto activation =
      static_cast<Activation>(index_of_name("activation", spec.activation, kActivationNames));
  const int64_t width = inner_width(spec);
  Value hidden = graph.activate(dense(graph, name + ".up", x, width), activation);
  if (spec.gated_ffn) hidden = graph.multiply(hidden, dense(graph, name + ".gated", x, width));
  return dense(graph, name + ".down", hidden, spec.width, Role::Residual, spec.biases);
}

int64_t inner_width(const ModelSpec& spec) {
  const int64_t least = std::max<int64_t>(1, std::llround(spec.ffn_ratio * spec.width));
  return (least + spec.ffn_multiple - 1) / spec.ffn_multiple * spec.ffn_multiple;
}

void check_heads(const ModelSpec& spec) {
  if (spec.width % spec.heads != 0)
    fail("model.width ({}) must be a multiple of model.heads ({})", spec.width, spec.heads);
}

Stream transformer_block(Graph& graph, const ModelSpec& spec, const std::string& name,
                         Stream stream) {
  check_heads(spec);
  if (!spec.film) add_condition(graph, name, stream);
  const Value normalized = normalized_tokens(graph, spec, name + ".attention_norm", stream);
  add_branch(graph, spec,
             attention_layer(graph, spec, name + ".attention", {normalized, stream.condition}),
             stream);
  if (graph.has_input("contacts") && graph.width(graph.input("contacts")) > 0 &&
      graph.shape(normalized)[1] == 64)
    add_branch(graph, spec, attack_messages(graph, spec, name, normalized), stream);
  add_branch(graph, spec,
             feed_forward(graph, spec, name + ".ffn",
                          normalized_tokens(graph, spec, name + ".ffn_norm", stream)),
             stream);
  return stream;
}

Stream transformer_trunk(Graph& graph, const ModelSpec& spec, Stream stream) {
  return run_blocks(graph, spec, stream, transformer_block);
}

}  // namespace hunch

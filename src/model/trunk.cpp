#include "model/trunk.h"

#include <cmath>

#include "model/layers.h"
#include "model/trunks/trunks.h"

namespace hunch {
namespace {

/// Adds to each square what the legal moves from it and to it would do.
Value add_move_messages(Graph& graph, const ModelSpec& spec, Value x) {
  const Value moves = graph.activate(
      embedding(graph, "embed.moves", "move_features", spec.width, 0.1F), Activation::Relu);
  for (const std::string end : {"departures", "arrivals"}) {
    const Value messages = dense(graph, "embed." + end, moves, spec.width, Role::Residual, false);
    x = graph.add(x, graph.embed(messages, graph.input(end)));
  }
  return x;
}

Value embed_squares(Graph& graph, const ModelSpec& spec) {
  Value x = embedding(graph, "embed.pieces", "pieces", spec.width, 0.1F);
  if (spec.square_features)
    x = graph.add(x, embedding(graph, "embed.squares", "square_features", spec.width, 0.1F));
  if (!spec.extra_features.empty())
    x = graph.add(x, embedding(graph, "embed.extra", "extra_features", spec.width, 0.1F));
  if (spec.history_planes > 0)
    x = graph.add(x, embedding(graph, "embed.history", "history_planes", spec.width, 0.03F));
  if (const Value marks = graph.input("history_marks"); graph.width(marks) > 0) {
    x = graph.add(x, dense(graph, "embed.marks", marks, spec.width, Role::Input, false));
  }
  return spec.move_messages && spec.move_features ? add_move_messages(graph, spec, x) : x;
}

Value embed_tokens(Graph& graph, const ModelSpec& spec) {
  constexpr float kDeviation = 0.5F;
  const Value x = embedding(graph, "embed.tokens", "tokens", spec.width, kDeviation);
  return graph.add(
      x, graph.has_input("places")
             ? embedding(graph, "embed.places", "places", spec.width, kDeviation)
             : graph.parameter(
                   {"embed.places.weight", {graph.shape(x)[1], spec.width}, {kDeviation}}));
}

Stream embed(Graph& graph, const ModelSpec& spec, const Encoder& encoder) {
  if (graph.has_input("tokens")) return {embed_tokens(graph, spec), {}, encoder.first_square()};
  const Value condition =
      graph.activate(dense(graph, "embed.globals", graph.input("globals"), spec.width, Role::Input),
                     Activation::Silu);
  return {embed_squares(graph, spec), condition};
}

}  // namespace

Registry<Trunk>& trunks() {
  static Registry<Trunk> all("trunk", {{"transformer", transformer_trunk},
                                       {"resnet", resnet_trunk},
                                       {"vit", vit_trunk},
                                       {"mamba", mamba_trunk}});
  return all;
}

Stream build_trunk(Graph& graph, const ModelSpec& spec, const Encoder& encoder) {
  return trunks().at(spec.trunk)(graph, spec, embed(graph, spec, encoder));
}

double depth_factor(const ModelSpec& spec) {
  const int depth = spec.depth * spec.iterations;
  return spec.base_depth == 0 || depth == 0
             ? 1
             : std::sqrt(static_cast<double>(spec.base_depth) / depth);
}

Stream run_blocks(Graph& graph, const ModelSpec& spec, Stream stream, const Block& block) {
  for (int turn = 0; turn < spec.iterations; ++turn) {
    if (spec.iterations > 1) {
      stream.tokens = graph.add(
          stream.tokens,
          graph.parameter({fmt::format("embed.iteration.{}", turn), {spec.width}, {0.1F}}));
    }
    for (int index = 0; index < spec.depth; ++index)
      stream = block(graph, spec, fmt::format("blocks.{}", index), stream);
  }
  return stream;
}

Stream run_on_squares(Graph& graph, const ModelSpec& spec, Stream stream, Trunk trunk) {
  const int64_t count = graph.shape(stream.tokens)[1].size;
  if (count == 64) return trunk(graph, spec, stream);
  const int64_t before = stream.first_square;
  const int64_t after = count - before - 64;
  std::vector<Value> others;
  if (before > 0) others.push_back(graph.slice(stream.tokens, 1, 0, before));
  if (after > 0) others.push_back(graph.slice(stream.tokens, 1, before + 64, after));
  const Value flat =
      graph.reshape(graph.concat(others, 1), {Axis::Batch, (count - 64) * spec.width});
  const Value condition =
      graph.activate(dense(graph, "embed.others", flat, spec.width), Activation::Silu);

  const Value squares =
      trunk(graph, spec, {graph.slice(stream.tokens, 1, before, 64), condition}).tokens;
  const Value summary =
      per_token(graph, dense(graph, "blocks.summary", graph.mean(squares), spec.width));
  for (Value& part : others) part = graph.add(part, summary);
  others.insert(others.begin() + (before > 0 ? 1 : 0), squares);
  stream.tokens = graph.concat(others, 1);
  return stream;
}

void add_condition(Graph& graph, const std::string& name, Stream& stream) {
  if (!stream.condition) return;
  const Value shift = dense(graph, name + ".condition", *stream.condition,
                            graph.width(stream.tokens), Role::Residual);
  stream.tokens = graph.add(stream.tokens, per_token(graph, shift));
}

void add_branch(Graph& graph, const ModelSpec& spec, Value branch, Stream& stream) {
  if (depth_factor(spec) != 1) branch = graph.scale(branch, static_cast<float>(depth_factor(spec)));
  stream.tokens = graph.add(stream.tokens, graph.dropout(branch, static_cast<float>(spec.dropout)));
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

}  // namespace hunch

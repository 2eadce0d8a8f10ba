#include "model/trunks/trunk.h"

#include <cmath>

#include "model/layers.h"

namespace hunch {
namespace {

/// x [batch, width], in a shape that can be added to the stream's tokens.
Value for_each_token(Graph& graph, const Stream& stream, Value x) {
  return stream.owners ? graph.gather(x, *stream.owners) : per_token(graph, x);
}

}  // namespace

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
  stream.tokens = graph.add(stream.tokens, for_each_token(graph, stream, shift));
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
  const Value scaled = graph.multiply(graph.norm(stream.tokens, kind, kNormEpsilon),
                                      for_each_token(graph, stream, gain));
  return graph.add(scaled, for_each_token(graph, stream, bias));
}

}  // namespace hunch

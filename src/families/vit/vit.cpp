// A trunk that is a transformer over patches of squares and a class token.
#include "model/family.h"
#include "model/layers.h"
#include "model/trunks/transformer.h"

namespace hunch {
namespace {

struct VitSettings {
  int patch = 2;

  void fields(auto&& field) {
    field("patch", patch, "Squares along the side of a ViT's patch", Range{1, 8});
  }
};

/// [batch, a, b, c, inner] with b and c exchanged.
Value swap_middle(Graph& graph, Value x, int64_t a, int64_t b, int64_t c, int64_t inner) {
  x = graph.reshape(x, {Axis::Batch, a, b, c, inner});
  std::vector<Value> parts;
  parts.reserve(b);
  for (int64_t i = 0; i < b; ++i)
    parts.push_back(graph.reshape(graph.slice(x, 2, i, 1), {Axis::Batch, a, c, 1, inner}));
  return graph.concat(parts, 3);
}

Stream over_patches(Graph& graph, const ModelSpec& spec, Stream squares) {
  const int64_t side = spec.parts.get<VitSettings>().patch;
  if (8 % side != 0) fail("model.patch must be 1, 2, 4 or 8, not {}", side);
  const int64_t across = 8 / side;
  const int64_t count = across * across;
  const int64_t row = side * spec.width;
  constexpr float kDeviation = 0.1F;

  const Value cut = graph.reshape(swap_middle(graph, squares.tokens, across, side, across, row),
                                  {Axis::Batch, count, side * row});
  const Value first = per_token(graph, dense(graph, "embed.class", *squares.condition, spec.width));
  Stream stream = {graph.concat({first, dense(graph, "embed.patches", cut, spec.width)}, 1),
                   squares.condition};
  stream.tokens = graph.add(
      stream.tokens,
      graph.parameter({"embed.patch_places.weight", {count + 1, spec.width}, {kDeviation}}));

  // Those biases are between squares.
  ModelSpec plain = spec;
  plain.square_bias = false;
  plain.dynamic_bias = 0;
  const Value tokens =
      normalized_tokens(graph, spec, "blocks.norm", transformer_trunk(graph, plain, stream));

  // The heads read squares, so each patch is spread back over its own, beside what they held.
  const Value spread = dense(graph, "blocks.spread", graph.slice(tokens, 1, 1, count), side * row);
  const Value board = graph.reshape(swap_middle(graph, spread, across, across, side, row),
                                    {Axis::Batch, 64, spec.width});
  squares.tokens = graph.add(graph.add(squares.tokens, board), graph.slice(tokens, 1, 0, 1));
  return squares;
}

Stream vit_trunk(Graph& graph, const ModelSpec& spec, Stream stream) {
  return run_on_squares(graph, spec, stream, over_patches);
}

const bool kVit =
    add_family({.settings = settings_of<VitSettings>(), .trunks = {{"vit", vit_trunk}}});

}  // namespace
}  // namespace hunch

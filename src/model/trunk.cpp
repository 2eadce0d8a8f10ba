#include "model/trunk.h"

#include "chess/attacks.h"
#include "model/layers.h"

namespace hunch {
namespace {

/// The steps in file and rank from one square to another, each from -7 to 7.
constexpr int kOffsets = 15 * 15;

constexpr int offset_between(Square from, Square to) {
  return (rank_of(to) - rank_of(from) + 7) * 15 + file_of(to) - file_of(from) + 7;
}

/// Heads start out looking along rook lines, diagonals, knight jumps and king steps, in turn.
float geometry_prior(int64_t element) {
  const int64_t ranks = std::abs(element % kOffsets / 15 - 7);
  const int64_t files = std::abs(element % 15 - 7);
  const std::array<bool, 4> patterns = {(ranks == 0) != (files == 0), ranks == files && ranks != 0,
                                        ranks * files == 2, std::max(ranks, files) == 1};
  return patterns[element / kOffsets % 4] ? 3 : 0;
}

/// A bias for each pair of squares, plus one for the offset between them, which learns faster.
Value square_bias(Graph& graph, const std::string& name, int heads) {
  std::vector<int32_t> rows;
  for (int head = 0; head < heads; ++head) {
    for (int pair = 0; pair < 64 * 64; ++pair)
      rows.push_back(head * kOffsets + offset_between(pair / 64, pair % 64));
  }
  const Shape shape = {heads, 64, 64};
  const Value by_offset = graph.parameter(
      {name + ".offset_bias", {int64_t{heads} * kOffsets, 1}, {.pattern = geometry_prior}});
  const Value spread =
      graph.reshape(graph.gather(by_offset, graph.indices(std::move(rows), shape)), shape);
  return graph.add(graph.parameter({name + ".pair_bias", shape}), spread);
}

Value attention_layer(Graph& graph, const ModelSpec& spec, const std::string& name, Value x) {
  const Value queries = dense(graph, name + ".query", x, spec.width, Role::Hidden, false);
  const Value keys = dense(graph, name + ".key", x, spec.width, Role::Hidden, false);
  const Value values = dense(graph, name + ".value", x, spec.width, Role::Hidden, false);
  AttentionOptions options{.heads = spec.heads};
  if (spec.square_bias) options.bias = square_bias(graph, name, spec.heads);
  return dense(graph, name + ".output", graph.attention(queries, keys, values, options), spec.width,
               Role::Residual, false);
}

Value feed_forward(Graph& graph, const ModelSpec& spec, const std::string& name, Value x) {
  const auto activation =
      static_cast<Activation>(index_of_name("activation", spec.activation, kActivationNames));
  const int64_t width = std::max<int64_t>(1, std::llround(spec.ffn_ratio * spec.width));
  const Value hidden = graph.activate(dense(graph, name + ".up", x, width), activation);
  return dense(graph, name + ".down", hidden, spec.width, Role::Residual, false);
}

}  // namespace

Trunk build_trunk(Graph& graph, const ModelSpec& spec) {
  if (spec.width % spec.heads != 0) {
    fail("model.width ({}) must be a multiple of model.heads ({})", spec.width, spec.heads);
  }
  const auto norm = static_cast<NormKind>(index_of_name("norm", spec.norm, kNormNames));
  const auto dropout = static_cast<float>(spec.dropout);

  const Value condition =
      graph.activate(dense(graph, "embed.globals", graph.input("globals"), spec.width, Role::Input),
                     Activation::Silu);
  Value x = embedding(graph, "embed.pieces", "pieces", spec.width, 0.1F);
  x = graph.add(x, embedding(graph, "embed.squares", "square_features", spec.width, 0.1F));

  for (int index = 0; index < spec.depth; ++index) {
    const std::string name = fmt::format("blocks.{}", index);
    x = graph.add(x, per_token(graph, dense(graph, name + ".condition", condition, spec.width,
                                            Role::Residual)));
    const Value attended = attention_layer(graph, spec, name + ".attention",
                                           normalize(graph, name + ".attention_norm", x, norm));
    x = graph.add(x, graph.dropout(attended, dropout));
    const Value fed =
        feed_forward(graph, spec, name + ".ffn", normalize(graph, name + ".ffn_norm", x, norm));
    x = graph.add(x, graph.dropout(fed, dropout));
  }
  return {normalize(graph, "final_norm", x, norm), condition};
}

}  // namespace hunch

#include "families/hunch/piece_trunk.h"

#include "families/hunch/piece_inputs.h"
#include "model/family.h"
#include "model/layers.h"
#include "model/network.h"
#include "model/squares/settings.h"
#include "model/trunks/transformer.h"

namespace hunch {
namespace {

/// Heads start out looking at what bears on a piece, at what it bears on, at its neighbours and at
/// everything, in turn.
float relation_prior(const Relation& relation, int64_t head) {
  const int steps =
      std::max(std::abs(relation.offset / 15 - 7), std::abs(relation.offset % 15 - 7));
  const std::array<bool, 4> patterns = {relation.bears_on_query, relation.bears_on_key,
                                        steps == 1 || steps == 2, false};
  return patterns[head % 4] ? 3 : 0;
}

Value attention_among_pieces(Graph& graph, const ModelSpec& spec, const std::string& name,
                             Value x) {
  const auto project = [&](const char* part) {
    return dense(graph, name + part, x, spec.width, Role::Hidden, spec.biases);
  };
  const Value queries = project(".query");
  const Value keys = project(".key");
  const Value values = project(".value");
  const auto prior = [heads = spec.heads](int64_t element) {
    return relation_prior(Relation::at(static_cast<int>(element / heads)), element % heads);
  };
  const Value biases = graph.parameter(
      {name + ".relation_bias", {Relation::kCount, spec.heads}, {.pattern = prior}});
  const Seating seating = {graph.input("piece_seats"), graph.input("piece_places"),
                           graph.input("piece_relations")};
  return dense(graph, name + ".output",
               graph.piece_attention(queries, keys, values, biases, seating), spec.width,
               Role::Residual, spec.biases);
}

Stream piece_block(Graph& graph, const ModelSpec& spec, const std::string& name, Stream pieces) {
  const auto normalized = [&](const char* norm) {
    return normalized_tokens(graph, spec, name + norm, pieces);
  };
  if (!spec.film) add_condition(graph, name, pieces);
  add_branch(
      graph, spec,
      attention_among_pieces(graph, spec, name + ".attention", normalized(".attention_norm")),
      pieces);
  add_branch(graph, spec, feed_forward(graph, spec, name + ".ffn", normalized(".ffn_norm")),
             pieces);
  return pieces;
}

void check_piece_settings(const ModelSpec& spec, const Graph& graph) {
  refuse_setting(spec, !graph.has_input("piece_seats"), "trunk");
  check_heads(spec);
  if (spec.parts.get<PieceSettings>().square_blocks > 0) return;
  const auto refuse = [](bool given, std::string_view key) {
    if (given) fail("model.{} needs blocks over the squares; set model.square_blocks", key);
  };
  refuse(spec.dynamic_bias > 0 && !spec.policy_block && !spec.value_block, "dynamic_bias");
  refuse(spec.parts.get<SquareSettings>().attack_messages > 0, "attack_messages");
}

const bool kPieces =
    add_family({.settings = settings_of<PieceSettings>(), .trunks = {{kPieceTrunk, piece_trunk}}});

}  // namespace

Stream piece_trunk(Graph& graph, const ModelSpec& spec, Stream squares) {
  check_piece_settings(spec, graph);
  const Value heard =
      graph.embed(graph.activate(squares.tokens, Activation::Relu), graph.input("piece_reach"));
  const Value start =
      graph.add(graph.gather(squares.tokens, graph.input("piece_squares")),
                dense(graph, "embed.reach", heard, spec.width, Role::Residual, false));
  const Stream pieces = run_blocks(
      graph, spec,
      {.tokens = start, .condition = squares.condition, .owners = graph.input("piece_owners")},
      piece_block);

  const Value found =
      graph.activate(dense(graph, "blocks.tell.hidden",
                           normalized_tokens(graph, spec, "blocks.tell.norm", pieces), spec.width),
                     Activation::Relu);
  const Value told = dense(graph, "blocks.tell.message", found, spec.width, Role::Residual, false);
  squares.tokens =
      graph.add(squares.tokens, graph.embed(pieces.tokens, graph.input("square_pieces")));
  squares.tokens = graph.add(squares.tokens, graph.embed(told, graph.input("square_attackers")));
  for (int index = 0; index < spec.parts.get<PieceSettings>().square_blocks; ++index)
    squares = transformer_block(graph, spec, fmt::format("blocks.squares.{}", index), squares);
  return squares;
}

}  // namespace hunch

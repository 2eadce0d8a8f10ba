// The recurrent transformer, which chooses the two squares of a move separately. Its one block is
// run again by `model.iterations`, which any trunk can use.
#include "model/family.h"
#include "model/heads/move_heads.h"
#include "model/heads/move_network.h"
#include "model/layers.h"

namespace hunch {
namespace {

// From White's side.
constexpr MovePart kFromSquare = {"from", "move_from"};
constexpr MovePart kToSquare = {"to", "move_to"};

Value score_by_from_and_to(Graph& graph, const ModelSpec&, MoveInput& input) {
  const Value squares = graph.slice(input.tokens, 1, 0, 64);
  const auto square = [&](MovePart part) {
    const Value logits =
        dense(graph, fmt::format("policy.{}_square", part.output), squares, 1, Role::Logits);
    return add_move_part(graph, part, graph.reshape(logits, {Axis::Batch, 64}));
  };
  const Value from = square(kFromSquare);
  const Value both = graph.add(from, square(kToSquare));
  // Two squares cannot tell promotions apart, so the queen gets nearly all of their probability.
  return graph.add(both, graph.scale(graph.input("move_underpromotes"), -5));
}

void add_square_losses(Losses& losses) {
  add_move_part_loss(losses, kFromSquare, [](Move move, Color) -> int { return move.from(); });
  add_move_part_loss(losses, kToSquare, [](Move move, Color) -> int { return move.to(); });
}

const bool kRecurrent = add_family(
    {.policies = {
         {"from_to",
          {"move_pair", score_by_from_and_to, {kFromSquare, kToSquare}, add_square_losses}}}});

}  // namespace
}  // namespace hunch

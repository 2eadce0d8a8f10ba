// Chess GPT: a softmax over every move that chess allows, and a head that learns which are legal.
#include "families/chess_gpt/encoders.h"
#include "model/family.h"
#include "model/heads/move_heads.h"
#include "model/heads/move_network.h"
#include "model/layers.h"
#include "model/tokens/move_tokens.h"

namespace hunch {
namespace {

/// Every move that chess allows, by move_token(), from the side that the encoder takes.
constexpr MovePart kAnyMove = {"vocabulary", "move_token"};

Value score_in_vocabulary(Graph& graph, const ModelSpec&, MoveInput& input) {
  const Value logits = dense(graph, "policy.moves", input.summary, kMoveTokens, Role::Logits);
  return add_move_part(graph, kAnyMove, logits);
}

void add_vocabulary_loss(Losses& losses) {
  add_move_part_loss(losses, kAnyMove,
                     [](Move move, Color side) { return move_token(move.relative_to(side)); });
}

/// [batch, 1968]: for each move that chess allows, the logit of its being legal here.
Value legal_head(Graph& graph, const ModelSpec&, HeadInput input) {
  // About one move in 60 is, and the biases start there.
  constexpr float kLogOdds = -4;
  return dense(graph, "legal.moves", input.summary, kMoveTokens, Role::Logits, true, kLogOdds);
}

void append_legal_moves(const TrainingPosition& position, std::vector<float>& out) {
  const size_t first = out.size();
  out.resize(first + kMoveTokens);
  for (const Move move : position.moves)
    out[first + move_token(move.relative_to(position.side))] = 1;
}

/// A position's loss is the mean over all moves.
Loss legal_loss(Losses& losses, Value logits) {
  Graph& graph = losses.graph();
  const Value legal = losses.targets("legal", graph.shape(logits), append_legal_moves);
  return {graph.scale(graph.sum(logistic_loss(graph, logits, legal), 1), 1.0F / kMoveTokens)};
}

const bool kChessGpt = add_family(
    {.settings = settings_of<GptSettings>(),
     .encoders = {{"gpt", make_gpt_encoder},
                  {"gpt_white", make_gpt_white_encoder},
                  {"gpt_moves", make_gpt_moves_encoder}},
     .policies = {{"vocabulary",
                   {"move_token", score_in_vocabulary, {kAnyMove}, add_vocabulary_loss}}},
     .heads = {{"legal", {legal_head, legal_loss}}}});

}  // namespace
}  // namespace hunch

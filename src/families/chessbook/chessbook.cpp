// Chessbook-1: a generated attention bias, a policy over pairs of squares, and a head that predicts
// the moves to come.
#include <algorithm>
#include <cmath>

#include "families/chessbook/encoder.h"
#include "model/family.h"
#include "model/heads/move_network.h"
#include "model/layers.h"
#include "model/network.h"
#include "model/squares/square_encoder.h"

namespace hunch {
namespace {

struct ChessbookSettings {
  int future_plies = 0;

  void fields(auto&& field) {
    field("future_plies", future_plies, "Later plies to predict in training", Range{0, 16});
  }
};

struct ChessbookLossSettings {
  double future_weight = 0.5;

  void fields(auto&& field) {
    field("future_weight", future_weight,
          "Of the next ply's loss; each later ply has half the last");
  }
};

/// Smolgen. The tokens and the condition are compressed to a short code for each head, which one
/// matrix, shared by every block, expands.
std::optional<Value> smolgen(Graph& graph, const ModelSpec& spec, const std::string& name,
                             Stream stream) {
  const int64_t code = spec.dynamic_bias;
  if (code == 0) return std::nullopt;
  const int64_t per_square = std::max<int64_t>(1, code / 8);
  const auto layer = [&](const std::string& part, Value x, int64_t width) {
    const Value hidden = graph.activate(dense(graph, name + part, x, width), Activation::Silu);
    return normalize(graph, name + part + "_norm", hidden, NormKind::Layer);
  };
  const Value squares =
      dense(graph, name + ".compress", stream.tokens, per_square, Role::Hidden, false);
  const Value board =
      graph.concat({graph.reshape(squares, {Axis::Batch, 64 * per_square}), *stream.condition}, 1);
  const Value codes = layer(".codes", layer(".summary", board, code), spec.heads * code);
  const Value expand = graph.parameter({"blocks.dynamic_bias.weight", {64 * 64, code}});
  return graph.reshape(graph.linear(graph.reshape(codes, {Axis::Batch, spec.heads, code}), expand),
                       {Axis::Batch, spec.heads, 64, 64});
}

/// [batch, 64, 64]: a logit for each pair of squares.
Value from_times_to(Graph& graph, const std::string& name, Value tokens, int width) {
  const Value from = dense(graph, name + ".from", tokens, width);
  const Value to = dense(graph, name + ".to", tokens, width);
  return graph.scale(graph.matmul(from, to, true), 1 / std::sqrt(static_cast<float>(width)));
}

Value score_by_squares(Graph& graph, const ModelSpec& spec, MoveInput& input) {
  const Value pairs = from_times_to(graph, "policy", input.tokens, spec.policy_width);
  const Value promotions =
      dense(graph, "policy.promotion", input.tokens, kMovesPerSquare - 64, Role::Logits);
  const Value all =
      graph.reshape(graph.concat({pairs, promotions}, 2), {Axis::Batch, 64 * kMovesPerSquare, 1});
  return graph.gather(all, graph.input("move_index"));
}

int future_plies(const ModelSpec& spec) { return spec.parts.get<ChessbookSettings>().future_plies; }

/// [batch, plies, 4096]: logits of 64 * from + to for the plies after the played move.
Value future_head(Graph& graph, const ModelSpec& spec, HeadInput input) {
  refuse_setting(spec, !graph.has_input("pieces"), "future_plies");
  std::vector<Value> plies;
  for (int ply = 0; ply < future_plies(spec); ++ply) {
    const Value pairs = from_times_to(graph, fmt::format("future.{}", ply), input.tokens,
                                      std::max(1, spec.policy_width / 4));
    plies.push_back(graph.reshape(pairs, {Axis::Batch, 1, 64 * 64}));
  }
  return graph.concat(plies, 1);
}

/// Each later ply counts half as much as the one before it.
Loss future_loss(Losses& losses, Value logits) {
  Loss loss = class_loss(losses, "future", logits, [](const TrainingPosition& position, int slot) {
    const auto later = position.later_move(1 + slot);
    if (!later) return kNoClass;
    const Move move = later->relative_to(position.record.mover(position.ply));
    return 64 * move.from() + move.to();
  });
  const int plies = future_plies(losses.spec());
  loss.emphasis = losses.targets("future.emphasis", {Axis::Batch, plies},
                                 [=](const TrainingPosition&, std::vector<float>& out) {
                                   for (int ply = 0; ply < plies; ++ply)
                                     out.push_back(std::ldexp(1.0F, -ply));
                                 });
  loss.weight = losses.settings().parts.get<ChessbookLossSettings>().future_weight;
  losses.read_squares_of_record();
  return loss;
}

bool has_future_head(const ModelSpec& spec) { return future_plies(spec) > 0; }

const bool kChessbook =
    add_family({.settings = settings_of<ChessbookSettings>(),
                .loss_settings = settings_of<ChessbookLossSettings>(),
                .encoders = {{"chessbook", make_chessbook_encoder}},
                .attention_biases = {smolgen},
                .policies = {{"squares", {"move_paths", score_by_squares}}},
                .heads = {{"future", {future_head, future_loss, has_future_head}}}});

}  // namespace
}  // namespace hunch

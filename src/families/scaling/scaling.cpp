// The scaling-law study: a move and a value from the mean of the tokens.
#include <cmath>

#include "model/family.h"
#include "model/heads/move_heads.h"
#include "model/heads/move_network.h"
#include "model/layers.h"
#include "model/network.h"
#include "model/tokens/board_encoder.h"

namespace hunch {
namespace {

struct ScalingSettings {
  bool value_head = false;

  void fields(auto&& field) {
    field("value_head", value_head, "Also predict an engine's score of the position");
  }
};

struct ScalingLossSettings {
  double promotion_weight = 0.1;
  double value_weight = 1;

  void fields(auto&& field) {
    field("promotion_weight", promotion_weight, "Of a pooled policy's promotion loss");
    field("value_weight", value_weight, "Of the position's value");
  }
};

// From White's side.
constexpr MovePart kSquarePair = {"pair", "move_pair"};
constexpr MovePart kPromotionPiece = {"promotion", "move_promotion"};

Value score_from_pool(Graph& graph, const ModelSpec&, MoveInput& input) {
  const Value pair = add_move_part(
      graph, kSquarePair, dense(graph, "policy.pair", input.summary, 64 * 64, Role::Logits));
  const Value piece = dense(graph, "policy.piece", input.summary, kPromotionClasses, Role::Logits);
  return graph.add(pair, add_move_part(graph, kPromotionPiece, piece));
}

void add_pooled_losses(Losses& losses) {
  add_move_part_loss(losses, kSquarePair,
                     [](Move move, Color) { return 64 * move.from() + move.to(); });
  add_move_part_loss(
      losses, kPromotionPiece, [](Move move, Color) { return promotion_class(move); },
      losses.settings().parts.get<ScalingLossSettings>().promotion_weight);
}

/// The value of a position is the tanh of its score over this, or 1 or -1 for a mate.
constexpr double kValueCentipawns = 1000;

Value value_head(Graph& graph, const ModelSpec& spec, HeadInput input) {
  // Without owners, the encoder has a row for each move and none for the position.
  refuse_setting(spec, !graph.has_input("move_owner"), "value_head");
  const Value value =
      graph.activate(dense(graph, "value.score", input.summary, 1, Role::Logits), Activation::Tanh);
  // A board that is seen from White's side is judged from there too.
  return graph.has_input("mover_sign") ? graph.multiply(value, graph.input("mover_sign")) : value;
}

Loss value_loss(Losses& losses, Value output) {
  const auto scored = [](const TrainingPosition& position) {
    return position.label != nullptr && position.label->score;
  };
  const Value values = losses.number_for_each("value", [=](const TrainingPosition& position) {
    const LabelScore score = scored(position) ? *position.label->score : LabelScore{};
    return score.mate == 0 ? std::tanh(score.centipawns / kValueCentipawns)
                           : std::copysign(1, score.mate);
  });
  const Value known = losses.number_for_each("value.known", scored);
  losses.learn_from([](const Label& label) { return label.score.has_value(); });
  return {losses.graph().multiply(squared_error(losses.graph(), output, values), known), known,
          losses.settings().parts.get<ScalingLossSettings>().value_weight};
}

bool has_value_head(const ModelSpec& spec) { return spec.parts.get<ScalingSettings>().value_head; }

double chance_of_value(std::span<const float> value) {
  return LabelScore{kValueCentipawns * std::atanh(double{value[0]})}.win_chance();
}

const bool kScaling = add_family(
    {.settings = settings_of<ScalingSettings>(),
     .loss_settings = settings_of<ScalingLossSettings>(),
     .policies = {{"pooled", {"move_pair", score_from_pool, {kSquarePair}, add_pooled_losses}}},
     .heads = {{"value", {value_head, value_loss, has_value_head, chance_of_value}}}});

}  // namespace
}  // namespace hunch

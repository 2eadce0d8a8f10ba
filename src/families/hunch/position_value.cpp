// The mover's chance to win, as an engine sees it. As the side head `engine` it only teaches the
// trunk, and as `model.position_value` it is also the model's opinion of a position.
#include "model/family.h"
#include "model/layers.h"
#include "model/network.h"
#include "model/squares/settings.h"
#include "util/logistic.h"

namespace hunch {
namespace {

constexpr std::string_view kEngineHead = "engine";
constexpr std::string_view kPositionValueHead = "position_value";

struct PositionValueSettings {
  bool position_value = false;

  void fields(auto&& field) {
    field("position_value", position_value,
          "Also predict the chance to win that an engine gives the position");
  }
};

struct PositionValueLossSettings {
  double position_value_weight = 1;

  void fields(auto&& field) {
    field("position_value_weight", position_value_weight, "Of the position's value");
  }
};

/// [batch, 1]: the logit of that chance.
template <const std::string_view& Name>
Value chance_head(Graph& graph, const ModelSpec& spec, HeadInput input) {
  const Value hidden = graph.activate(
      dense(graph, fmt::format("{}.hidden", Name), input.summary, spec.width), Activation::Relu);
  return dense(graph, fmt::format("{}.chance", Name), hidden, 1, Role::Logits);
}

/// From the game's %eval comments or its labels.
std::optional<LabelScore> engine_score(const TrainingPosition& position) {
  const Label* label = position.record.label_at(position.ply);
  return label == nullptr ? std::nullopt : label->score;
}

template <const std::string_view& Name>
Loss chance_loss(Losses& losses, Value logits) {
  const Value chances = losses.number_for_each(Name, [](const TrainingPosition& position) {
    return engine_score(position).value_or(LabelScore{}).win_chance();
  });
  const Value known = losses.number_for_each(
      fmt::format("{}.known", Name),
      [](const TrainingPosition& position) { return engine_score(position) ? 1 : 0; });
  return {losses.graph().multiply(logistic_loss(losses.graph(), logits, chances), known), known};
}

/// A position is worth what its best move is, and the trunk does not see the features of moves,
/// such as what an exchange wins. So this also reads the moves, each as much as the policy likes
/// it.
Value position_value_head(Graph& graph, const ModelSpec& spec, HeadInput input) {
  refuse_setting(spec, !graph.has_input("move_owner"), kPositionValueHead);
  if (input.moves && spec.has_policy() && spec.parts.get<SquareSettings>().move_context) {
    const Value policy = graph.output_value(kPolicyOutput);
    const Value weighted = graph.multiply(*input.moves, graph.exp(graph.detach(policy)));
    input.summary =
        graph.concat({input.summary, graph.embed(weighted, graph.input("position_moves"))}, 1);
  }
  return chance_head<kPositionValueHead>(graph, spec, input);
}

Loss position_value_loss(Losses& losses, Value logits) {
  losses.learn_from([](const Label& label) { return label.score.has_value(); });
  Loss loss = chance_loss<kPositionValueHead>(losses, logits);
  loss.weight = losses.settings().parts.get<PositionValueLossSettings>().position_value_weight;
  return loss;
}

bool has_position_value(const ModelSpec& spec) {
  return spec.parts.get<PositionValueSettings>().position_value;
}

double chance_of_logit(std::span<const float> output) { return logistic(output[0]); }

const bool kPositionValue = add_family(
    {.settings = settings_of<PositionValueSettings>(),
     .loss_settings = settings_of<PositionValueLossSettings>(),
     .heads = {{kEngineHead, {chance_head<kEngineHead>, chance_loss<kEngineHead>}},
               {kPositionValueHead,
                {position_value_head, position_value_loss, has_position_value, chance_of_logit}}}});

}  // namespace
}  // namespace hunch

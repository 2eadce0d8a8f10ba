// Hunch's own networks: tactical features, and a small network that scores each legal move.
#include <algorithm>
#include <cmath>

#include "families/hunch/foresight.h"
#include "families/hunch/tactical_encoder.h"
#include "model/family.h"
#include "model/heads/move_network.h"
#include "model/layers.h"
#include "util/logistic.h"

namespace hunch {
namespace {

Value score_by_network(Graph& graph, const ModelSpec& spec, MoveInput& input) {
  const MoveNetwork& network = input.network(graph, spec);
  const MoveLayer& moves = network.moves;
  const Value score = dense(graph, "policy.score", network.hidden, 1, Role::Logits, false);
  add_foresight(graph, spec, input);
  // A weighted dot product between the two squares.
  const Value leaving = dense(graph, "policy.query", moves.from, spec.width);
  const Value arriving = dense(graph, "policy.key", moves.to, spec.width);
  return graph.add(score, dense(graph, "policy.match", graph.multiply(leaving, arriving), 1,
                                Role::Logits, false));
}

/// Two numbers for each move: the logit of the chance to win, and how near a mate is.
class DirectValues : public ActionValues {
 public:
  std::string_view output() const override { return "action_values"; }

  Value build(Graph& graph, Value hidden) const override {
    return dense(graph, "action_values.direct", hidden, 2, Role::Logits);
  }

  /// The nearness is 1 for a move that mates, and falls towards 0 with the distance. It is negative
  /// if the mover is mated.
  void append_target(const LabelScore& score, const LossSettings&,
                     std::vector<float>& out) const override {
    const double nearness =
        score.mate == 0 ? 0 : std::copysign(1 / std::sqrt(std::abs(score.mate)), score.mate);
    out.push_back(static_cast<float>(score.win_chance()));
    out.push_back(static_cast<float>(nearness));
  }

  /// The cross-entropy of the chance, plus the squared error of the nearness.
  Value loss(Graph& graph, Value output, Value targets) const override {
    const auto of_column = [&](const auto& error, int column) {
      const Value given = graph.slice(output, 1, column, 1);
      return error(graph, given, graph.slice(targets, 1, column, 1));
    };
    const Value chance = of_column(logistic_loss, 0);
    return graph.add(chance, of_column(squared_error, 1));
  }

  Reading read(std::span<const float> row) const override {
    constexpr double kMateWorth = 0.1;
    const double chance = logistic(row[0]);
    return {chance, chance + kMateWorth * std::clamp(row[1], -1.0F, 1.0F)};
  }
};

std::unique_ptr<ActionValues> make_direct_values(const ModelSpec&) {
  return std::make_unique<DirectValues>();
}

const bool kHunch =
    add_family({.settings = settings_of<ForesightSettings>(),
                .loss_settings = settings_of<ForesightLossSettings>(),
                .encoders = {{"tactical", make_tactical_encoder}},
                .policies = {{"moves", {"move_paths", score_by_network, {}, add_foresight_losses}}},
                .action_values = {{"direct", make_direct_values}}});

}  // namespace
}  // namespace hunch

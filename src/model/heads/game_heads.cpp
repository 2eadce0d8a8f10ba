#include "model/heads/game_heads.h"

#include <algorithm>
#include <cmath>

#include "model/heads/move_network.h"
#include "model/layers.h"
#include "model/squares/settings.h"
#include "model/think_time.h"

namespace hunch {

Value result_head(Graph& graph, const ModelSpec& spec, HeadInput input) {
  const Value hidden =
      graph.activate(dense(graph, "result.hidden", input.summary, spec.width), Activation::Relu);
  return dense(graph, "result.logits", hidden, 3, Role::Logits);
}

Loss result_loss(Losses& losses, Value logits) {
  Loss loss = class_loss(losses, "result", logits, [](const TrainingPosition& position, int) {
    const auto result = position.record.own_result(position.ply);
    return result ? static_cast<int>(*result) : kNoClass;
  });
  const double ramp = losses.settings().result_ramp_plies;
  loss.emphasis = losses.number_for_each("result.emphasis", [=](const TrainingPosition& position) {
    return std::min(1.0, (1 + position.record.start.ply() + position.ply) / (1 + ramp));
  });
  loss.weight = losses.settings().result_weight;
  return loss;
}

Value time_head(Graph& graph, const ModelSpec& spec, HeadInput input, MoveInput& moves,
                Value policy) {
  const int own_width = spec.parts.get<SquareSettings>().time_width;
  const int width = own_width > 0 ? own_width : spec.policy_width;
  const Value timing = graph.input("move_timing");
  // The surprise twice: on a log scale for rare moves, and nearly as a probability for obvious
  // ones.
  const Value surprise = graph.detach(policy);
  const Value likelihood = graph.scale(graph.activate(surprise, Activation::Sigmoid), 4);
  const Value facts =
      graph.concat({graph.scale(surprise, 0.5F), likelihood, graph.scale(timing, 0.5F)}, 1);
  const Value clocks =
      dense(graph, "time.globals", graph.input("globals"), width, Role::Input, false);

  Value sum = own_width > 0 ? dense(graph, "time.move",
                                    graph.detach(moves.network(graph, spec).hidden), width)
                            : MoveLayer(graph, spec, "time", input).sum;
  sum = graph.add(sum, dense(graph, "time.facts", facts, width, Role::Input, false));
  sum = graph.add(sum, graph.gather(clocks, graph.input("move_owner")));
  const Value hidden = second_layer(graph, "time", sum);
  const Value mean =
      graph.add(dense(graph, "time.mean", hidden, 1, Role::Logits), graph.slice(timing, 1, 0, 1));
  return graph.concat({mean, dense(graph, "time.shape", hidden, 1, Role::Logits)}, 1);
}

Loss time_loss(Losses& losses, Value head) {
  Graph& graph = losses.graph();
  const Value played = losses.rows(
      "time.row", {Axis::Batch}, [](const TrainingPosition& position, std::vector<int32_t>& out) {
        out.push_back(position.think_share ? position.row_of(*position.move) : position.first_move);
      });
  const Value logs = losses.targets("time", {Axis::Batch, 2},
                                    [](const TrainingPosition& position, std::vector<float>& out) {
                                      const float share = position.think_share.value_or(0.5F);
                                      out.insert(out.end(), {std::log(share), std::log1p(-share)});
                                    });
  const Value known = losses.number_for_each(
      "time.known", [](const TrainingPosition& position) { return position.think_share ? 1 : 0; });

  const Value numbers = graph.clamp(graph.gather(head, played), kTimeLogitLimit);
  const Value log_alpha = graph.slice(numbers, 1, 1, 1);
  const Value log_beta = subtract(graph, log_alpha, graph.slice(numbers, 1, 0, 1));
  const Value shapes = graph.exp(graph.concat({log_alpha, log_beta}, 1));
  // log B(alpha, beta) - (alpha - 1) log(share) - (beta - 1) log(1 - share).
  const Value powers = graph.sum(subtract(graph, graph.multiply(shapes, logs), logs), 1);
  return {.values = graph.multiply(subtract(graph, graph.log_beta(shapes), powers), known),
          .counts = known,
          .weight = losses.settings().time_weight};
}

}  // namespace hunch

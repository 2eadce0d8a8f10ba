#include "families/hunch/foresight.h"

#include "model/layers.h"

namespace hunch {
namespace {

/// [moves, plan_moves]: for each later turn, the log-probability that it is this move.
constexpr std::string_view kPlanOutput = "plan";
/// What the line is worked out from, once a target says which move was played.
constexpr std::string_view kMoveLayerOutput = "line.moves";
constexpr std::string_view kSquaresOutput = "line.squares";

/// Which of the legal moves the mover plays `turn` turns after the next. Negative if it is none.
int planned_move(const TrainingPosition& position, int turn) {
  const auto move = position.later_move(2 * (turn + 1));
  return move ? position.moves.index_of(*move) : -1;
}

Loss plan_loss(Losses& losses, int turns) {
  Graph& graph = losses.graph();
  const Value planned = losses.targets(
      "plan", {Axis::Moves, turns}, [=](const TrainingPosition& position, std::vector<float>& out) {
        const size_t first = out.size();
        out.resize(first + static_cast<size_t>(position.moves.size()) * turns);
        for (int turn = 0; turn < turns; ++turn) {
          if (const int move = planned_move(position, turn); move >= 0)
            out[first + static_cast<size_t>(move) * turns + turn] = 1;
        }
      });
  return {.values = graph.scale(graph.multiply(losses.output(kPlanOutput), planned), -1),
          .counts = planned,
          .weight = losses.settings().parts.get<ForesightLossSettings>().plan_weight};
}

/// Each ply of the line counts this much of the one before it.
constexpr float kFading = 0.7F;

/// Two for each ply of the line: the square that its move leaves, and where it goes.
int line_slots(const ModelSpec& spec) { return 2 * spec.parts.get<ForesightSettings>().line_plies; }

/// For each row of `moves`, a query for each of the line's slots.
Value line_queries(Graph& graph, const ModelSpec& spec, Value moves) {
  return dense(graph, "policy.line", moves, int64_t{line_slots(spec)} * spec.width, Role::Logits);
}

int square_in_line(const TrainingPosition& position, int slot) {
  const auto move = position.later_move(1 + slot / 2);
  if (!move) return kNoClass;
  const Move seen = move->relative_to(position.side);
  return slot % 2 == 0 ? seen.from() : seen.to();
}

Loss line_loss(Losses& losses) {
  Graph& graph = losses.graph();
  const int slots = line_slots(losses.spec());
  const Value played = losses.rows(
      "line.row", {Axis::Batch}, [](const TrainingPosition& position, std::vector<int32_t>& out) {
        out.push_back(position.move ? position.row_of(*position.move) : position.first_move);
      });
  const Value queries =
      line_queries(graph, losses.spec(), graph.gather(losses.output(kMoveLayerOutput), played));
  const Value logits =
      graph.matmul(graph.reshape(queries, {Axis::Batch, slots, losses.spec().width}),
                   losses.output(kSquaresOutput), true);
  constexpr float kScale = 0.25F;
  Loss loss = class_loss(losses, "line", graph.scale(logits, kScale), square_in_line);
  loss.emphasis = losses.targets("line.emphasis", {Axis::Batch, slots},
                                 [=](const TrainingPosition&, std::vector<float>& out) {
                                   float emphasis = 1;
                                   for (int slot = 0; slot < slots; slot += 2, emphasis *= kFading)
                                     out.insert(out.end(), 2, emphasis);
                                 });
  loss.weight = losses.settings().parts.get<ForesightLossSettings>().line_weight;
  return loss;
}

}  // namespace

void add_foresight(Graph& graph, const ModelSpec& spec, MoveInput& input) {
  const auto settings = spec.parts.get<ForesightSettings>();
  const Value hidden = input.network(graph, spec).hidden;
  if (settings.plan_moves > 0) {
    const Value logits =
        dense(graph, "policy.plan", hidden, settings.plan_moves, Role::Logits, false);
    std::vector<Value> turns;
    turns.reserve(settings.plan_moves);
    for (int turn = 0; turn < settings.plan_moves; ++turn) {
      turns.push_back(
          graph.move_log_softmax(graph.slice(logits, 1, turn, 1), graph.input("move_owner")));
    }
    graph.output(kPlanOutput, graph.concat(turns, 1), true);
  }
  if (settings.line_plies > 0) {
    graph.output(kMoveLayerOutput, hidden, true);
    graph.output(kSquaresOutput, input.tokens, true);
    // A model's parameters are its network's, so the loss's layer is here too, on a single row.
    graph.output("line.first",
                 line_queries(graph, spec, graph.gather(hidden, graph.indices({0}, {1}))), true);
  }
}

void add_foresight_losses(Losses& losses) {
  const auto settings = losses.spec().parts.get<ForesightSettings>();
  if (settings.plan_moves > 0) losses.add("plan", plan_loss(losses, settings.plan_moves));
  if (settings.line_plies > 0) losses.add("line", line_loss(losses));
}

}  // namespace hunch

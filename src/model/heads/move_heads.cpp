#include "model/heads/move_heads.h"

#include <algorithm>
#include <cmath>

#include "model/family.h"
#include "model/heads/move_network.h"
#include "model/network.h"

namespace hunch {
namespace {

/// The cross-entropy of the choice among legal moves.
Loss policy_loss(Losses& losses) {
  Graph& graph = losses.graph();
  const double temperature = losses.settings().policy_temperature;
  const Value shares = losses.targets(
      "policy", {Axis::Moves, 1}, [=](const TrainingPosition& position, std::vector<float>& out) {
        append_policy_target(position, temperature, out);
      });
  const Value known = losses.number_for_each(
      "policy.known", [](const TrainingPosition& position) { return position.move ? 1 : 0; });
  return {.values = graph.scale(graph.multiply(losses.output(kPolicyOutput), shares), -1),
          .counts = known,
          .weight = losses.settings().policy_weight};
}

/// A move that has a score only when it is the best would be learnt as better than it is. So where
/// the game's next position has a score, such a label gives way to the move that was played.
std::optional<ScoredMove> played_in_place_of_best(const TrainingPosition& position) {
  const Label& label = *position.label;
  if (!label.best || label.moves.size() != 1 || position.moves.size() == 1) return std::nullopt;
  const Label* next = position.record.label_at(position.ply + 1);
  if (next == nullptr || !next->score) return std::nullopt;
  const Move played = position.record.moves[position.ply];
  return ScoredMove{position.mirrored ? played.mirrored() : played,
                    next->score->for_previous_move()};
}

/// For each of the position's moves, the score that it learns, if any.
std::vector<std::optional<LabelScore>> scores_to_learn(const TrainingPosition& position) {
  std::vector<std::optional<LabelScore>> scores(position.moves.size());
  if (position.label == nullptr) return scores;
  const std::optional<ScoredMove> played = played_in_place_of_best(position);
  for (const auto& [move, score] :
       played ? std::span(&*played, 1) : std::span(position.label->moves)) {
    if (const int index = position.moves.index_of(move); index >= 0) scores[index] = score;
  }
  return scores;
}

/// Each position counts the same, however many of its moves are scored.
void append_move_weights(const TrainingPosition& position, std::vector<float>& out) {
  const auto scores = scores_to_learn(position);
  const auto count = static_cast<float>(std::ssize(scores) -
                                        std::ranges::count(scores, std::optional<LabelScore>()));
  for (const auto& score : scores) out.push_back(score ? 1 / count : 0);
}

Loss action_value_loss(Losses& losses, const std::shared_ptr<const ActionValues>& values) {
  Graph& graph = losses.graph();
  const Value output = losses.output(values->output());
  const Shape shape = graph.shape(output);
  const Value targets =
      losses.targets("action_values", shape,
                     [values, settings = losses.settings(), width = shape[1].size](
                         const TrainingPosition& position, std::vector<float>& out) {
                       for (const auto& score : scores_to_learn(position)) {
                         if (score) {
                           values->append_target(*score, settings, out);
                         } else {
                           out.resize(out.size() + width);
                         }
                       }
                     });
  const Value weights = losses.targets("action_values.weights", {shape[0], 1}, append_move_weights);
  losses.learn_from([](const Label& label) { return !label.moves.empty(); });
  return {.values = graph.multiply(values->loss(graph, output, targets), weights),
          .counts = weights,
          .weight = losses.settings().action_value_weight};
}

}  // namespace

std::unique_ptr<ActionValues> make_action_values(const ModelSpec& spec) {
  const ActionValuesMaker make = action_value_kinds().at(spec.action_values);
  return make == nullptr ? nullptr : make(spec);
}

void add_move_heads(Graph& graph, const ModelSpec& spec, MoveInput& moves) {
  if (spec.has_policy()) {
    const PolicyHead& policy = policy_heads().at(spec.policy);
    if (!graph.has_input(policy.needs))
      fail("model.policy = '{}' does not fit model.encoder = '{}'", spec.policy, spec.encoder);
    const Value logits = policy.build(graph, spec, moves);
    graph.output(kPolicyOutput, graph.move_log_softmax(logits, graph.input("move_owner")));
  }

  const auto values = make_action_values(spec);
  if (!values) return;
  const bool squares = graph.has_input("move_paths");
  refuse_setting(spec, !squares && graph.has_input("move_owner"), "action_values");
  // With a row for each move, the move is the last token.
  const int64_t last = graph.shape(moves.tokens)[1].size - 1;
  const Value hidden =
      squares ? moves.network(graph, spec).hidden
              : graph.reshape(graph.slice(moves.tokens, 1, last, 1), {Axis::Batch, spec.width});
  graph.output(values->output(), values->build(graph, hidden));
}

void add_move_losses(Losses& losses) {
  if (losses.spec().has_policy()) {
    losses.add("policy", policy_loss(losses));
    losses.learn_from([](const Label& label) { return move_to_learn(label).has_value(); });
    if (const auto add_more = policy_heads().at(losses.spec().policy).add_losses) add_more(losses);
  }
  if (const std::shared_ptr<const ActionValues> values = make_action_values(losses.spec()))
    losses.add("action_value", action_value_loss(losses, values));
}

Value add_move_part(Graph& graph, MovePart part, Value logits) {
  graph.output(part.output, logits);
  return graph.gather(graph.reshape(logits, {Axis::Batch, graph.width(logits), 1}),
                      graph.input(part.rows));
}

void add_move_part_loss(Losses& losses, MovePart part, int (*class_of)(Move, Color side),
                        double weight) {
  Loss loss = class_loss(
      losses, part.output, losses.output(part.output), [=](const TrainingPosition& position, int) {
        return position.move ? class_of(*position.move, position.side) : kNoClass;
      });
  loss.weight = weight;
  losses.add(part.output, loss);
}

std::optional<Move> move_to_learn(const Label& label) {
  constexpr double kNegligibleMerit = 15;
  if (label.best || !label.score) return label.best;
  for (const auto& [move, score] : label.moves) {
    if (score.merit() >= label.score->merit() - kNegligibleMerit) return move;
  }
  return std::nullopt;
}

void append_policy_target(const TrainingPosition& position, double temperature,
                          std::vector<float>& out) {
  const MoveList& moves = position.moves;
  out.resize(out.size() + moves.size());
  const std::span shares = std::span(out).last(moves.size());
  if (!position.move) return;
  const Label* label = position.label;
  if (temperature == 0 || label == nullptr || !label->score ||
      std::ssize(label->moves) != moves.size()) {
    shares[moves.index_of(*position.move)] = 1;
    return;
  }

  double best = -HUGE_VAL;
  for (const ScoredMove& scored : label->moves) best = std::max(best, scored.score.merit());
  const auto odds = [&](const LabelScore& score) {
    return std::exp((score.merit() - best) / temperature);
  };
  double sum = 0;
  for (const ScoredMove& scored : label->moves) sum += odds(scored.score);
  for (const auto& [move, score] : label->moves) {
    constexpr double kLeastOdds = 1e-6;
    if (odds(score) >= kLeastOdds)
      shares[moves.index_of(move)] = static_cast<float>(odds(score) / sum);
  }
}

}  // namespace hunch

#include "train/examples/label_targets.h"

#include <algorithm>
#include <cmath>

#include "model/action_value.h"

namespace hunch {

std::optional<Move> move_to_learn(const Label& label) {
  constexpr double kNegligibleMerit = 15;
  if (label.best || !label.score) return label.best;
  for (const auto& [move, score] : label.moves) {
    if (score.merit() >= label.score->merit() - kNegligibleMerit) return move;
  }
  return std::nullopt;
}

bool can_learn_from(const ModelSpec& spec, const Label* label) {
  if (label == nullptr) return spec.has_policy();
  return (spec.has_policy() && move_to_learn(*label)) || (spec.value_head && label->score) ||
         (spec.action_value_head() != ActionValueHead::None && !label->moves.empty());
}

bool add_soft_policy(const Label& label, const MoveList& moves, int32_t first, double temperature,
                     Examples& examples) {
  if (temperature == 0 || !label.score || std::ssize(label.moves) != moves.size()) return false;
  double best = -HUGE_VAL;
  for (const ScoredMove& scored : label.moves) best = std::max(best, scored.score.merit());
  const auto odds = [&](const LabelScore& score) {
    return std::exp((score.merit() - best) / temperature);
  };
  double sum = 0;
  for (const ScoredMove& scored : label.moves) sum += odds(scored.score);
  for (const auto& [move, score] : label.moves) {
    constexpr double kLeastShare = 1e-6;
    if (odds(score) < kLeastShare) continue;
    examples.policy_rows.push_back(first + moves.index_of(move));
    examples.policy_shares.push_back(static_cast<float>(odds(score) / sum));
  }
  return true;
}

void add_values(const Label& label, const MoveList& moves, int32_t first, const RunConfig& config,
                const ValueBins& bins, Examples& examples) {
  if (config.model.value_head && label.score) {
    examples.valued.push_back(static_cast<int32_t>(examples.batch.sizes.batch));
    examples.values.push_back(static_cast<float>(squashed_value(*label.score)));
  }
  const ActionValueHead head = config.model.action_value_head();
  if (head == ActionValueHead::None) return;
  // Each position counts the same, however many of its moves are scored.
  const auto weight =
      1 / static_cast<float>(std::min<int64_t>(moves.size(), std::ssize(label.moves)));
  for (const auto& [move, score] : label.moves) {
    const int index = moves.index_of(move);
    if (index < 0) continue;
    examples.scored.push_back(first + index);
    examples.scored_weights.push_back(weight);
    if (head == ActionValueHead::Bins) {
      bins.append_target(score, config.train.hl_gauss, examples.scored_targets);
    } else {
      examples.scored_targets.push_back(static_cast<float>(score.win_chance()));
      examples.scored_targets.push_back(static_cast<float>(mate_nearness(score)));
    }
  }
}

}  // namespace hunch

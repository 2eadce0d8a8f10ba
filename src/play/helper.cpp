#include "play/helper.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "play/finishing.h"

namespace hunch {
namespace {

const MovePrediction& advice_on(const Prediction& advice, Move move) {
  return *std::ranges::find(advice.moves, move, &MovePrediction::move);
}

/// The share of `p_play` that follows the helper against a lone king.
double lone_king_share(const MovePolicy& policy, const Query& query) {
  // Some of the model's own play always stays, so that it never becomes an engine.
  constexpr double kLargestShare = 0.95;
  return policy.lone_king && faces_lone_king(query.game->position())
             ? kLargestShare * finishing_skill(query.context)
             : 0;
}

/// The helper says which moves make progress, and the model which of those look natural.
void mix_in_technique(const Prediction& advice, double share, std::span<MovePrediction> moves) {
  std::vector<double> agreed(moves.size());
  double sum = 0;
  for (size_t i = 0; i < moves.size(); ++i)
    sum += agreed[i] = std::pow(advice_on(advice, moves[i].move).p, 2) * std::sqrt(moves[i].p_play);
  for (size_t i = 0; i < moves.size() && sum > 0; ++i)
    moves[i].p_play = std::lerp(moves[i].p_play, agreed[i] / sum, share);
}

}  // namespace

Helper load_helper(const std::string& name_or_path) {
  Model model = load_model(name_or_path);
  if (!model.spec.engine_trained)
    fail("{} cannot be a helper, since it is not engine-trained", name_or_path);
  return {{model.path.empty() ? name_or_path : model.path.filename().string(), model.identity()},
          std::move(model)};
}

Helper find_helper(const HelperId& wanted, const fs::path& folder) {
  Helper shipped = load_helper(std::string(kStrongModel));
  if (shipped.id.identity == wanted.identity) return shipped;
  std::string reason = "it is not beside the model";
  if (std::error_code ignored; !folder.empty() && fs::exists(folder / wanted.name, ignored)) {
    try {
      Helper found = load_helper((folder / wanted.name).string());
      if (found.id.identity == wanted.identity) return found;
      reason = "the one of that name beside the model has other weights";
    } catch (const Error& error) {
      reason = error.what();
    }
  }
  // The WebAssembly build has no note().
  std::fputs(fmt::format("warning: {} ({}) stands in for the helper {} ({}): {}\n", shipped.id.name,
                         shipped.id.identity.substr(0, 8), wanted.name,
                         wanted.identity.substr(0, 8), reason)
                 .c_str(),
             stderr);
  return shipped;
}

std::vector<double> approval_of(const Prediction& advice, std::span<const MovePrediction> moves) {
  // The helper's ranking means little among moves below this share of its favourite's probability.
  constexpr double kLeast = 1e-3;
  std::vector<double> approval(moves.size());
  for (size_t i = 0; i < moves.size(); ++i)
    approval[i] = std::lerp(advice_on(advice, moves[i].move).p / advice.moves[0].p, 1.0, kLeast);
  return approval;
}

bool needs_advice(const MovePolicy& policy, const Query& query) {
  return (policy.calibration && policy.calibration->helper_power_at(query.context) > 0) ||
         lone_king_share(policy, query) > 0;
}

void follow_advice(const MovePolicy& policy, const Query& query, const Prediction& advice,
                   std::span<MovePrediction> moves) {
  if (policy.calibration) {
    std::vector<double> chances(moves.size());
    std::ranges::transform(moves, chances.begin(), &MovePrediction::p_play);
    policy.calibration->apply_approval(query.context, novelty_of(query.game->position()),
                                       approval_of(advice, moves), chances);
    for (size_t i = 0; i < moves.size(); ++i) moves[i].p_play = chances[i];
  }
  if (const double share = lone_king_share(policy, query); share > 0)
    mix_in_technique(advice, share, moves);
}

}  // namespace hunch

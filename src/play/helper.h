// The helper of a move policy: an engine-trained model whose single pass guides another's play.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/model.h"
#include "predict/predictor.h"

namespace hunch {

struct Helper {
  HelperId id;
  Model model;
};

/// Takes what load_model() does. An Error unless that model is engine-trained.
Helper load_helper(const std::string& name_or_path);

/// The model with the wanted name and identity, among the built-in ones or in `folder`. If there
/// is none, the built-in `strong` stands in, and a notice on stderr says so.
Helper find_helper(const HelperId& wanted, const fs::path& folder);

/// How much the helper, whose prediction is `advice`, approves of each of `moves`: from 0 to 1.
std::vector<double> approval_of(const Prediction& advice, std::span<const MovePrediction> moves);

/// Whether any step of `policy` uses the helper's prediction for this query.
bool needs_advice(const MovePolicy& policy, const Query& query);

/// Carries out those steps on `p_play`.
void follow_advice(const MovePolicy& policy, const Query& query, const Prediction& advice,
                   std::span<MovePrediction> moves);

}  // namespace hunch

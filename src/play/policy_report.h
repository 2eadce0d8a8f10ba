#pragma once

#include <optional>
#include <string>

#include "model/move_policy.h"
#include "play/sampling.h"

namespace hunch {

/// A move policy as it is printed.
struct PolicyReport {
  std::string summary;  ///< The steps in order, on one line.
  Json json;            ///< That, and each step under a key of its own.
};

/// `policy` is empty for an outside program, whose steps are unknown.
PolicyReport report_policy(const std::optional<MovePolicy>& policy, const Sampling& sampling = {});

/// The same for a measurement that reads `p`, on which only DrawRule::RankLast has any effect. With
/// `first_move` it takes the first move, and otherwise the whole distribution.
PolicyReport report_policy_of_p(const std::optional<MovePolicy>& policy, bool first_move = false);

}  // namespace hunch

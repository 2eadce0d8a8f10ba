#pragma once

#include "sweep/reproduction/figures.h"

namespace hunch {

struct ClaimVerdict {
  enum class Kind : uint8_t { Held, DidNotHold, CannotBeTold, CannotBeTested };

  Kind kind;
  std::optional<Estimate> ours = {};
  std::string reason = {};  ///< For the last two kinds.

  std::string_view key() const;
  std::string in_words() const;
};

/// A claim held if our interval lies within its range, and did not if it lies wholly outside.
ClaimVerdict judge_claim(const Claim& claim, const StepResults& results,
                         const ReproductionRequest& request);

/// As in "above +0.0 points".
std::string range_in_words(const Claim& claim);

}  // namespace hunch

#include "sweep/reproduction/verdict.h"

#include <cmath>

namespace hunch {
namespace {

/// For figures that are independent of each other.
Estimate one_less_the_other(const Estimate& a, const Estimate& b) {
  Estimate difference = {a.value - b.value};
  if (!a.interval || !b.interval) return difference;
  const double down = std::hypot(a.value - a.interval->first, b.interval->second - b.value);
  const double up = std::hypot(a.interval->second - a.value, b.value - b.interval->first);
  difference.interval = {difference.value - down, difference.value + up};
  return difference;
}

/// Each of the claim's figures must be there.
Estimate our_figure(const Claim& claim, const StepResults& results) {
  Estimate ours = *results.find(claim.ours);
  if (!claim.minus.empty()) ours = one_less_the_other(ours, *results.find(claim.minus));
  if (!claim.noise.empty() && ours.interval) {
    const double noise = std::abs(results.find(claim.noise)->value);
    ours.interval = {ours.interval->first - noise, ours.interval->second + noise};
  }
  return ours;
}

}  // namespace

std::string_view ClaimVerdict::key() const {
  constexpr std::array<std::string_view, 4> kKeys = {"held", "did_not_hold", "cannot_be_told",
                                                     "cannot_be_tested"};
  return kKeys[static_cast<size_t>(kind)];
}

std::string ClaimVerdict::in_words() const {
  std::string words(key());
  std::ranges::replace(words, '_', ' ');
  return reason.empty() ? words : words + ": " + reason;
}

ClaimVerdict judge_claim(const Claim& claim, const StepResults& results,
                         const ReproductionRequest& request) {
  using enum ClaimVerdict::Kind;
  if (const auto reason = results.why_unmet(claim.needs)) return {CannotBeTested, {}, *reason};
  for (const std::string& figure : {claim.ours, claim.minus, claim.noise}) {
    if (!figure.empty() && !results.find(figure))
      return {CannotBeTested, {}, results.why_missing(figure)};
  }
  const Estimate ours = our_figure(claim, results);
  if (request.trial) return {CannotBeTold, ours, "this was only a trial"};
  if (claim.full_only && request.scale != "full")
    return {CannotBeTold, ours, "it is about the full size"};
  if (!ours.interval) return {CannotBeTold, ours, "there is too little for an interval"};
  const auto [low, high] = *ours.interval;
  if (low > claim.above && high < claim.below) return {Held, ours};
  if (high < claim.above || low > claim.below) return {DidNotHold, ours};
  return {CannotBeTold, ours, "the interval allows either"};
}

std::string range_in_words(const Claim& claim) {
  const auto bound = [&](double value) { return figure_text({value}, unit_named(claim.unit)); };
  if (claim.below == Claim::kUnbounded) return "above " + bound(claim.above);
  if (claim.above == -Claim::kUnbounded) return "below " + bound(claim.below);
  return fmt::format("between {} and {}", bound(claim.above), bound(claim.below));
}

}  // namespace hunch

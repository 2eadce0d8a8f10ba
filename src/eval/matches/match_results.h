// A finished match in its three forms.
#pragma once

#include "eval/matches/match.h"
#include "util/json.h"

namespace hunch {

struct MatchReport {
  const Contestant& player;
  const MatchPlan& plan;
  std::span<const MatchResult> results;  ///< One for each opponent.
};

/// With opponents of known rating, "elo" is a rating. Otherwise it is a difference.
Json match_json(const MatchReport& match);
std::string match_text(const MatchReport& match);
std::string match_html(const MatchReport& match);

}  // namespace hunch

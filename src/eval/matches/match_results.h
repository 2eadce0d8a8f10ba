// A finished match in its three forms.
#pragma once

#include "eval/matches/match.h"
#include "util/json.h"

namespace hunch {

/// With opponents of known rating, "elo" is a rating. Otherwise it is a difference.
Json match_json(const std::string& player, std::span<const MatchResult> results);
std::string match_text(const std::string& player, std::span<const MatchResult> results);
std::string match_html(const std::string& player, std::span<const MatchResult> results);

}  // namespace hunch

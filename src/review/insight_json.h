// Insights and verdicts as JSON. src/server/openapi.json describes every key.
#pragma once

#include "review/insight.h"
#include "util/json.h"

namespace hunch {

inline constexpr std::array<std::string_view, 2> kColorKeys = {"white", "black"};

/// To four decimals, which keeps a review small.
double rounded(double value);

/// A legal move with the position that it leads to.
Json write_step(const Position& position, Move move);

Json write_insight(const Insight& insight);
Json write_verdict(const Insight& before, const Verdict& verdict, const Insight& after);

/// Null if no position of the game has a name.
Json write_opening(const Game& game);

/// Its name, and what a reader should know about it. That is nothing if the scores are `firm`
/// whoever judges.
Json write_judge(const Judge& judge, bool firm = false);

}  // namespace hunch

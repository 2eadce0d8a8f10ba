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

/// Its name, and what a reader should know about it.
Json write_judge(const Judge& judge);

}  // namespace hunch

// Why a move is an error, where the judge's lines show it plainly.
#pragma once

#include <string>
#include <vector>

#include "review/judge.h"

namespace hunch {

struct Reason {
  /// "allows_" or "misses_", then "mate", "hanging_piece", "fork" or "pin".
  std::string kind;
  std::string text;  ///< A sentence about the move.
};

/// Whether a move lets go of a mate, or allows one, that is worth naming even without a mark. Both
/// scores are the mover's.
bool changes_short_mate(Score best, Score played, bool by_engine);

/// `played` starts with the move in question, and both lines have the mover's scores. Without a
/// mark or without an engine, only mates are named.
std::vector<Reason> find_reasons(const Position& position, const ScoredLine& best,
                                 const ScoredLine& played, bool marked, bool by_engine);

}  // namespace hunch

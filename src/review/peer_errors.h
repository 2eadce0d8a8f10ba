// How often players of the same rating go wrong in one position. An error is a mistake or a
// blunder.
#pragma once

#include <map>

#include "review/insight.h"

namespace hunch {

struct PeerErrors {
  double chance = 0;
  std::map<std::string, double> by_kind = {};  ///< By Reason::kind.
};

/// `before` has its alternatives, and `played` is the verdict on one of its candidates. The rarer
/// moves are too many to search, so one is drawn to stand for them all: the chance is right only on
/// average. Nothing if the judge has yet to be asked.
std::optional<PeerErrors> find_peer_errors(const Insight& before, const Verdict& played,
                                           Searches& searches, const Game& part);

}  // namespace hunch

#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>

#include "play/policy.h"
#include "play/sampling.h"

namespace hunch {

/// The options' first values.
struct UciSettings {
  ModelChoice model;
  int elo = kDefaultElo;
  Sampling sampling;
  std::optional<uint64_t> seed;  ///< Fresh if there is none.
};

/// Speaks UCI until "quit" or the end of the input. No command is fatal: what is wrong with one is
/// reported in an "info string".
void run_uci(std::istream& in, std::ostream& out, const UciSettings& settings);

}  // namespace hunch

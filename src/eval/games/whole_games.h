// `hunch eval games`: for each of some people's games, a model plays one with the same ratings and
// time control, and the two are described alike.
#pragma once

#include <memory>

#include "eval/games/real_games.h"
#include "eval/tally.h"
#include "play/sampling.h"

namespace hunch {

struct GamesComparison {
  Measurement measurement;  ///< Its subjects are the models, and then the people.
  Tally tally;
  std::vector<GameRecord> played;  ///< The models' games.
};

/// The games do not depend on the number of threads.
GamesComparison compare_whole_games(std::span<const std::unique_ptr<Predictor>> models,
                                    std::span<const GameGroup> groups, const Sampling& sampling,
                                    uint64_t seed, int threads);

}  // namespace hunch

#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "data/records/bands.h"
#include "data/selection/selection.h"
#include "train/config.h"
#include "train/examples/position_subset.h"

namespace hunch {

/// An endless sequence of positions: the selection in one shuffled order after another. Each one
/// depends only on its number and the seed, so a run can resume anywhere.
///
/// Where positions are weighted, the one whose turn it is stays with a chance of its weight, and
/// is otherwise replaced by random ones until one stays.
class Sampler {
 public:
  /// Whether a position of this game with this label is of use. Null stands for a played move.
  using Wanted = std::function<bool(const GameRecord&, const Label*)>;

  struct Drawn {
    int ply;
    const Label* label;  ///< One of the game's, or null.
  };

  /// `weighted` balances ratings, oversamples and thins the opening as `config` says.
  Sampler(const Selection& selection, const DataConfig& config, uint64_t seed, bool weighted,
          Wanted wanted = {});

  /// From now on, only these positions have a turn. There must be some.
  void restrict_to(PositionSubset subset) { subset_ = std::move(subset); }

  /// How many positions have a turn in each pass.
  uint64_t pass_length() const { return subset_ ? subset_->size() : selection_.positions(); }

  /// Reads the game of position `number`.
  Drawn draw(uint64_t number, GameRecord& game) const;

 private:
  /// No position of that side's has more.
  double weight_of_side(const GameInfo& info, Color side) const;
  double weight(const GameRecord& game, int ply) const;

  const Selection& selection_;
  const DataConfig& config_;
  Filter filter_;
  uint64_t seed_;
  bool weighted_;
  Wanted wanted_;
  std::optional<PositionSubset> subset_;
  std::array<double, kBandNames.size()> band_weights_{};
};

}  // namespace hunch

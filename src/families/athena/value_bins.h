#pragma once

#include <span>
#include <vector>

#include "data/records/label.h"
#include "util/settings.h"

namespace hunch {

struct AthenaSettings {
  int win_bins = 128;
  int mate_bins = 16;
  std::string bin_spacing = "linear";
  std::string bin_decoding = "mean";

  void fields(auto&& field) {
    field("win_bins", win_bins, "Bins for the chance to win", Range{2, 1 << 16});
    field("mate_bins", mate_bins, "Bins for the distance to mate, on each side", Range{0, 1000});
    field("bin_spacing", bin_spacing, "'linear' or 'arcsin'");
    field("bin_decoding", bin_decoding, "'mean' or 'argmax'");
  }
};

/// Athena's classes for a move's value, from worst to best: mated in 1 to M, K bins of the chance
/// to win, mating in M down to 1 more moves, and checkmate. Athena itself puts being mated in 1
/// above being mated in M, and so hurries to lose. With M = 0 there are only the K bins.
class ValueBins {
 public:
  explicit ValueBins(const AthenaSettings& settings);

  int size() const { return static_cast<int>(worths_.size()); }
  int index_of(const LabelScore& score) const;

  /// Appends a training target. A `spread` of 0 is one-hot; otherwise it is the deviation of
  /// HL-Gauss, in bins, which spreads a chance over the K bins and leaves a mate one-hot.
  void append_target(const LabelScore& score, double spread, std::vector<float>& out) const;

  /// What ranks a move: its chance to win, which mates carry a little beyond 0 and 1. It is the
  /// mean over the bins, or the likeliest bin's with ties broken by that mean.
  double worth(std::span<const float> logits) const;

 private:
  /// Where a chance lies among the K bins, whose centres are the whole numbers.
  double place_of(double chance) const;

  int chances_;
  int mates_;
  bool arcsin_;
  bool argmax_;
  std::vector<double> worths_;
};

}  // namespace hunch

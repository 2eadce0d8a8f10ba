#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <vector>

namespace hunch {

/// Writes rows of sparse features for Graph::embed(). Each call is one feature, which takes the
/// next `choices` rows of the table, so every row must make the same calls in the same order.
class FeatureWriter {
 public:
  static constexpr int kAbsent = -1;

  /// Appends to `out`, `slots` entries a row: the features that are present, then empty slots.
  FeatureWriter(std::vector<int32_t>& out, int rows, int slots) : slots_(slots) {
    // Absent features are written too, and then overwritten, which is faster than a branch.
    out.resize(out.size() + static_cast<size_t>(rows) * slots, kAbsent);
    row_ = next_ = out.data() + out.size() - static_cast<size_t>(rows) * slots;
  }

  /// One of `choices`, or absent if negative. A larger value counts as the last choice.
  void choice(int value, int choices) {
    *next_ = static_cast<int32_t>(offset_ + std::min(value, choices - 1)) | (value >> 31);
    next_ += value < 0 ? 0 : 1;
    offset_ += choices;
    ++features_;
  }
  void choice_if(bool present, int value, int choices) {
    choice(present ? value : kAbsent, choices);
  }
  void flag(bool present) { choice_if(present, 0, 1); }

  /// `value`, held within `choices`, separately for each of `groups`.
  void grouped_if(bool present, int group, int groups, int value, int choices) {
    choice_if(present, group * choices + std::clamp(value, 0, choices - 1), groups * choices);
  }
  void grouped(int group, int groups, int value, int choices) {
    grouped_if(true, group, groups, value, choices);
  }

  void end_row() {
    row_ = next_ = row_ + slots_;
    layout_ = {static_cast<int>(features_), static_cast<int>(offset_)};
    features_ = offset_ = 0;
  }

  struct Layout {
    int slots = 0;
    int vocabulary = 0;
  };

  /// What a row needs, as found by writing one.
  Layout layout() const { return layout_; }

 private:
  int slots_;
  int32_t* row_;
  int32_t* next_;
  // Of another type than what is written, so that the compiler can keep them in registers.
  int64_t features_ = 0;
  int64_t offset_ = 0;
  Layout layout_;
};

/// How many of `thresholds` the value reaches.
constexpr int bucket(int value, std::initializer_list<int> thresholds) {
  int reached = 0;
  for (const int threshold : thresholds) reached += value >= threshold ? 1 : 0;
  return reached;
}

/// An amount of material, in pawns, that is never negative.
inline constexpr int kAmounts = 7;
constexpr int amount(int pawns) { return bucket(pawns, {1, 2, 3, 4, 6, 8}); }

/// A gain or a loss of material.
inline constexpr int kBalances = 2 * kAmounts - 1;
constexpr int balance(int pawns) {
  return kAmounts - 1 + (pawns < 0 ? -amount(-pawns) : amount(pawns));
}

}  // namespace hunch

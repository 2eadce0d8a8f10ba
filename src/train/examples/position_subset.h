#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace hunch {

/// Some of a Selection's position numbers, in rising order, kept as runs of neighbours.
class PositionSubset {
 public:
  /// `index` must be above all that were added before.
  void add(uint64_t index) {
    if (runs_.empty() || index != runs_.back().first_index + (size_ - runs_.back().first_place))
      runs_.push_back({size_, index});
    ++size_;
  }

  uint64_t size() const { return size_; }

  uint64_t operator[](uint64_t place) const {
    const Run& run = *(std::ranges::upper_bound(runs_, place, {}, &Run::first_place) - 1);
    return run.first_index + (place - run.first_place);
  }

 private:
  struct Run {
    uint64_t first_place;
    uint64_t first_index;
  };

  std::vector<Run> runs_;
  uint64_t size_ = 0;
};

}  // namespace hunch

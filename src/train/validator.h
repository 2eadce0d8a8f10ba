#pragma once

#include <map>
#include <optional>
#include <string>

#include "data/selection/test_set.h"
#include "train/config.h"
#include "train/examples/training_data.h"
#include "train/learning/learner.h"

namespace hunch {

/// Measures a run's averaged weights on what it holds out, and on puzzles if it has any.
class Validator {
 public:
  using Means = std::map<std::string, double>;

  Validator(const RunConfig& config, const TrainingData& data, const Encoder& encoder,
            const Objective& objective, ThreadPool& pool, const Ranks& ranks);

  /// On up to this many positions, which are the same whatever the seed. Empty if there are none.
  /// Every rank must call it.
  Means measure(const Learner& learner, uint64_t positions) const;

  static std::string in_words(const Means& means);

 private:
  Means held_out_losses(const Learner& learner, uint64_t positions) const;
  double puzzle_accuracy(const Learner& learner) const;

  const RunConfig& config_;
  const TrainingData& data_;
  const Encoder& encoder_;
  const Objective& objective_;
  ThreadPool& pool_;
  Ranks ranks_;
  std::optional<TestSet> puzzles_;
};

}  // namespace hunch

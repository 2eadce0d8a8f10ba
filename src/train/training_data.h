#pragma once

#include <deque>
#include <string>

#include "data/selection.h"
#include "train/config.h"

namespace hunch {

/// The games of a run, filtered and split.
class TrainingData {
 public:
  /// PGN files among the inputs are first built into a dataset at `scratch`, unless the same files
  /// already were. An Error if no game is left to train on.
  TrainingData(const DataConfig& config, const fs::path& scratch, int threads);

  const Selection& train() const { return train_; }
  const Selection& validation() const { return validation_; }

  /// Changes whenever the games or their split do.
  const std::string& fingerprint() const { return fingerprint_; }

  /// The names of the files that the games came from.
  const Json& sources() const { return sources_; }

 private:
  std::deque<Dataset> datasets_;
  Selection train_;
  Selection validation_;
  std::string fingerprint_;
  Json sources_ = Json::array();
};

}  // namespace hunch

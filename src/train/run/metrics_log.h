#pragma once

#include "train/run/run_folder.h"

namespace hunch {

/// A run's metrics.jsonl, and the same figures as TensorBoard's events.
class MetricsLog {
 public:
  /// Goes on from the first `bytes` of the log: any later lines describe steps that are about to be
  /// taken again. The events are made anew from those that stay.
  MetricsLog(const RunFiles& files, uint64_t bytes);

  /// `line` has `step` and `seconds`.
  void add(const Json& line);
  /// Returns the size of the log, once all of it is on disk.
  uint64_t sync();

 private:
  File lines_;
  File events_;
};

}  // namespace hunch

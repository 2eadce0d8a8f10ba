#pragma once

#include <cstdint>
#include <string>

#include "model/tensor_file.h"
#include "util/io/file.h"
#include "util/json.h"

namespace hunch {

/// How far a run has come.
struct RunState {
  int64_t step = 0;
  uint64_t positions = 0;
  double seconds = 0;
  uint64_t metrics_bytes = 0;        ///< How much of metrics.jsonl belongs to these steps.
  std::string data;                  ///< A fingerprint of the games.
  Json validation = Json::object();  ///< The latest, or with patience the best.
  int stale = 0;                     ///< With patience: validations since the best.
  double rate = 1;                   ///< Of the last step, as a share of the peak.
};

struct Checkpoint {
  RunState run;
  Tensors tensors;
  /// What LiveLabels keeps, in a run that labels as it goes.
  std::map<std::string, std::string> labels = {};
};

void save_checkpoint(Checkpoint checkpoint, const fs::path& path);
Checkpoint load_checkpoint(const fs::path& path);

}  // namespace hunch

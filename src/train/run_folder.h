#pragma once

#include "model/model.h"
#include "train/config.h"
#include "train/request.h"

namespace hunch {

/// A run's folder, locked, with its configuration settled.
class RunFolder {
 public:
  /// Refuses a folder that holds something else, and settings that differ from those of the
  /// checkpoint in it.
  explicit RunFolder(const TrainRequest& request);
  RunFolder(const RunFolder&) = delete;
  /// A run that never got as far as start() leaves nothing behind.
  ~RunFolder();

  const RunConfig& config() const { return config_; }

  /// The model that `train.from` names.
  const std::optional<Model>& parent() const { return parent_; }

  /// Writes the configuration. Call it once the data has been found to be usable.
  void start();

  fs::path checkpoint() const { return path_ / "checkpoint.safetensors"; }
  fs::path metrics() const { return path_ / "metrics.jsonl"; }
  fs::path model() const;
  /// Where PGN files are built into a dataset.
  fs::path dataset() const { return path_ / "data"; }

 private:
  fs::path config_file() const { return path_ / "config.toml"; }
  /// A copy, so that resuming does not depend on the original.
  fs::path parent_file() const { return path_ / "start.safetensors"; }
  RunConfig requested_config(const TrainRequest& request, const std::optional<Json>& stored);

  fs::path path_;
  std::optional<Model> parent_;
  RunConfig config_;
  bool created_ = false;
  bool started_ = false;
  std::optional<File> lock_;
};

}  // namespace hunch

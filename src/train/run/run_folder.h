#pragma once

#include "model/model.h"
#include "train/config.h"
#include "train/request.h"

namespace hunch {

/// What lies where in a run's folder.
struct RunFiles {
  fs::path path;

  fs::path config_file() const { return path / "config.toml"; }
  fs::path checkpoint() const { return path / "checkpoint.safetensors"; }
  fs::path kept_checkpoint(int64_t step) const {
    return path / "checkpoints" / fmt::format("step-{}.safetensors", step);
  }
  fs::path metrics() const { return path / "metrics.jsonl"; }
  fs::path events() const { return path / "events.out.tfevents.0.hunch"; }
  fs::path model() const { return path / kModelFileName; }
  /// A copy of the model that it started from, so that resuming does not depend on the original.
  fs::path parent_file() const { return path / "start.safetensors"; }
  /// Where PGN files are built into a dataset.
  fs::path dataset() const { return path / "data"; }
};

/// A run's folder, locked, with its configuration settled.
class RunFolder : public RunFiles {
 public:
  /// Refuses a folder that holds something else, and settings that differ from those of the
  /// checkpoint in it. A rank that does not write takes the run as the one that does has started
  /// it.
  RunFolder(const TrainRequest& request, bool writes);
  RunFolder(const RunFolder&) = delete;
  /// A run that never got as far as start() leaves nothing behind.
  ~RunFolder();

  /// What a new run would have. It touches nothing.
  static RunConfig config_for(const TrainRequest& request) {
    return RunFolder().requested_config(request, {});
  }

  const RunConfig& config() const { return config_; }

  /// The model that `train.from` names.
  const std::optional<Model>& parent() const { return parent_; }

  /// Whether it goes on with the games that it has built, whatever has become of their files.
  bool has_its_games() const { return has_its_games_; }

  /// Writes the configuration. Call it once the data has been found to be usable.
  void start();

 private:
  RunFolder() = default;
  RunConfig requested_config(const TrainRequest& request, const std::optional<Json>& stored);
  /// The preset, under what a run keeps and under the request's flags. It loads the parent.
  Json settings_from(const Json& preset, const TrainRequest& request,
                     const std::optional<Json>& stored);

  std::optional<Model> parent_;
  RunConfig config_;
  bool has_its_games_ = false;
  bool created_ = false;
  bool started_ = false;
  std::optional<File> lock_;
};

}  // namespace hunch

#pragma once

#include <map>

#include "data/labelling/game_labeller.h"
#include "graph/tensor.h"
#include "train/config.h"
#include "train/examples/training_data.h"
#include "train/labelling/label_buffer.h"
#include "train/labelling/position_finder.h"
#include "train/ranks.h"

namespace hunch {

/// The labels that an engine makes during a run. All that later examples depend on goes into the
/// checkpoint. Every rank labels a share of the positions, and must make the same calls.
class LiveLabels {
 public:
  using Blobs = std::map<std::string, std::string>;

  /// From now on, `data` draws the examples of its games to label from this object.
  LiveLabels(const RunConfig& config, TrainingData& data, ThreadPool& pool, const Ranks& ranks);
  LiveLabels(const LiveLabels&) = delete;

  /// Makes ready the draws from `first` up to `end`, with own play by the `weights` that it asks
  /// for if it needs them. False if an interrupt cut that short, which changes no later result.
  bool prepare(uint64_t first, uint64_t end, const std::function<Tensors()>& weights);

  /// Whether prepare() would change nothing. Other threads must not draw while it does.
  bool is_prepared(uint64_t first, uint64_t end) const {
    return held_out_ && buffer_.end() >= end && !buffer_.can_release_before(first);
  }

  /// The engine, and how many labels it has made.
  Json describe() const;

  Blobs state() const;
  void restore(const Blobs& blobs);

 private:
  bool label_held_out_games();
  bool add_round(const Tensors& weights);
  /// Nothing after an interrupt.
  std::optional<LabelBatch> label(std::span<const Stretch> stretches);

  const RunConfig& config_;
  const TrainingData& data_;
  ThreadPool& pool_;
  Ranks ranks_;
  GameLabeller labeller_;
  LabelBuffer buffer_;
  std::optional<LabelBatch> held_out_;
  uint64_t cursor_ = 0;  ///< In the training games.
};

}  // namespace hunch

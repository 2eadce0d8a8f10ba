#pragma once

#include <deque>

#include "train/labelling/label_batch.h"

namespace hunch {

/// Hands out each label exactly `reuse` times, and holds at most `capacity` that are still due.
///
/// It goes in rounds. Each round brings a batch of new labels, and then draws those of the last
/// `reuse` batches once each, in a shuffled order. The first batches are small, so that a run
/// starts soon and its own play is recent while it learns fastest. What a draw gives depends only
/// on its number and on the batches.
class LabelBuffer {
 public:
  LabelBuffer(int capacity, int reuse, uint64_t seed);

  /// The round whose batch is to be added next.
  uint64_t next_round() const { return starts_.size() - 1; }
  /// How many labels that batch should have.
  size_t next_size() const;
  void add(LabelBatch batch);

  /// Draws before this number need no further batch.
  uint64_t end() const { return starts_.back(); }
  uint64_t labels_made() const { return labels_made_; }

  /// Lets go of the batches that only draws before `number` need.
  void release_before(uint64_t number);
  bool can_release_before(uint64_t number) const {
    return first_held() < oldest_in(round_of(number));
  }
  /// Gives the draw's game, and returns its ply. Safe to call from many threads at once.
  int draw(uint64_t number, GameRecord& game) const;

  /// The batches that are held, oldest first.
  const std::deque<LabelBatch>& batches() const { return batches_; }
  /// The size of every batch so far.
  const std::vector<uint64_t>& sizes() const { return sizes_; }
  /// Takes what those two gave.
  void restore(const std::vector<uint64_t>& sizes, std::deque<LabelBatch> batches);

 private:
  void open_round(uint64_t size);
  uint64_t round_of(uint64_t number) const;
  uint64_t oldest_in(uint64_t round) const { return round - std::min(round, reuse_ - 1); }
  uint64_t first_held() const { return next_round() - batches_.size(); }

  uint64_t capacity_;
  uint64_t reuse_;
  uint64_t seed_;
  uint64_t labels_made_ = 0;
  std::vector<uint64_t> sizes_;
  std::vector<uint64_t> starts_ = {0};  ///< Each round's first draw, and that of the next round.
  std::deque<LabelBatch> batches_;
};

}  // namespace hunch

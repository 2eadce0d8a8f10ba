#include "train/labelling/label_buffer.h"

#include <algorithm>
#include <numeric>

#include "util/error.h"
#include "util/random.h"

namespace hunch {

LabelBuffer::LabelBuffer(int capacity, int reuse, uint64_t seed)
    : capacity_(capacity), reuse_(reuse), seed_(seed) {}

size_t LabelBuffer::next_size() const {
  constexpr uint64_t kFirstSize = 1024;
  return std::min(std::max(kFirstSize, labels_made_ / 4), capacity_ / reuse_);
}

void LabelBuffer::open_round(uint64_t size) {
  sizes_.push_back(size);
  labels_made_ += size;
  const auto drawn = std::span(sizes_).subspan(oldest_in(next_round()));
  starts_.push_back(std::accumulate(drawn.begin(), drawn.end(), starts_.back()));
}

void LabelBuffer::add(LabelBatch batch) {
  open_round(batch.size());
  batches_.push_back(std::move(batch));
}

uint64_t LabelBuffer::round_of(uint64_t number) const {
  return std::ranges::upper_bound(starts_, number) - starts_.begin() - 1;
}

void LabelBuffer::release_before(uint64_t number) {
  while (can_release_before(number)) batches_.pop_front();
}

int LabelBuffer::draw(uint64_t number, GameRecord& game) const {
  const uint64_t round = round_of(number);
  if (round == next_round() || oldest_in(round) < first_held())
    fail("the labels of example {} are not at hand", number);
  uint64_t index = shuffled_index(number - starts_[round], starts_[round + 1] - starts_[round],
                                  Random(seed_, round).next());
  uint64_t batch = oldest_in(round);
  while (index >= sizes_[batch]) index -= sizes_[batch++];
  return batches_[batch - first_held()].read(index, game);
}

void LabelBuffer::restore(const std::vector<uint64_t>& sizes, std::deque<LabelBatch> batches) {
  if (batches.size() > sizes.size() ||
      !std::ranges::equal(batches, std::span(sizes).last(batches.size()), {}, &LabelBatch::size)) {
    fail("the checkpoint's labels are damaged");
  }
  for (const uint64_t size : sizes) open_round(size);
  batches_ = std::move(batches);
}

}  // namespace hunch

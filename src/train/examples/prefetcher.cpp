#include "train/examples/prefetcher.h"

#include <algorithm>

namespace hunch {

Prefetcher::Prefetcher(Load load, int threads, uint64_t slices) : load_(std::move(load)) {
  const auto each = static_cast<int>(std::clamp<uint64_t>(slices, 1, threads));
  const int steps = std::min((threads + each - 1) / each, kMostSteps);
  for (int i = 0; i < steps; ++i)
    pools_.push_back(&own_pools_.emplace_back(std::min(each, (threads + i) / steps)));
}

Prefetcher::Prefetcher(Load load, ThreadPool& pool) : load_(std::move(load)), pools_{&pool} {}

void Prefetcher::fill() {
  const std::launch when = own_pools_.empty() ? std::launch::deferred : std::launch::async;
  for (; loading_.size() < pools_.size(); ++started_) {
    loading_.push_back(std::async(
        when, [this, step = started_] { return load_(step, *pools_[step % pools_.size()]); }));
  }
}

void Prefetcher::settle() const {
  if (own_pools_.empty()) return;
  for (const auto& step : loading_) step.wait();
}

std::vector<Examples> Prefetcher::take() {
  auto next = std::move(loading_.front());
  loading_.pop_front();
  return next.get();
}

}  // namespace hunch

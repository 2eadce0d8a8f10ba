#pragma once

#include <atomic>
#include <functional>
#include <mutex>

#include "util/threads/thread_pool.h"

namespace hunch {

/// Threads that work on one job in step. They wait for each other by spinning, since a step takes
/// about as long as waking a thread does, and they sleep between jobs.
class LockstepPool {
 public:
  explicit LockstepPool(int threads) : pool_(threads) {}

  size_t size() const { return pool_.size(); }

  /// Runs work(member, size()) on every member at once; it must not throw. False, having done
  /// nothing, if another job is running.
  bool try_run(const std::function<void(size_t, size_t)>& work) {
    const std::unique_lock lock(busy_, std::try_to_lock);
    if (lock) pool_.for_each(size(), [&](size_t member) { work(member, size()); });
    return lock.owns_lock();
  }

  /// Returns once every member has called it.
  void meet() {
    const size_t arrival = arrivals_.fetch_add(1);
    const size_t all_here = (arrival / size() + 1) * size();
    // With more threads than cores, the one that is waited for needs this core.
    constexpr int kPatience = 2000;
    for (int spins = 0; arrivals_.load() < all_here; ++spins) {
      if (spins > kPatience) std::this_thread::yield();
    }
  }

 private:
  ThreadPool pool_;
  std::mutex busy_;
  std::atomic<size_t> arrivals_ = 0;
};

}  // namespace hunch

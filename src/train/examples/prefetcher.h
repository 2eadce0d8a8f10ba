#pragma once

#include <deque>
#include <functional>
#include <future>

#include "train/examples/examples.h"
#include "util/threads/thread_pool.h"

namespace hunch {

/// Loads the examples of the steps to come. One thread makes a slice, so where a step has fewer
/// slices than there are threads, as on a GPU, several steps are loaded at once.
class Prefetcher {
 public:
  /// It loads no further ahead than this. More would take memory, and no GPU learns that fast.
  static constexpr int kMostSteps = 16;

  /// `step` counts from 0. It may be called for several steps at once, each with its own pool.
  using Load = std::function<std::vector<Examples>(uint64_t step, ThreadPool& pool)>;

  /// Loads in the background. `slices` is how many of the threads one step can use.
  Prefetcher(Load load, int threads, uint64_t slices);
  /// Loads a step only once it is asked for, on the caller's threads.
  Prefetcher(Load load, ThreadPool& pool);
  Prefetcher(const Prefetcher&) = delete;

  /// Starts on as many further steps as there are threads free for.
  void fill();

  /// Waits for the next step, which fill() must have started.
  std::vector<Examples> take();

  /// Waits until no step is being loaded in the background.
  void settle() const;

 private:
  Load load_;
  std::deque<ThreadPool> own_pools_;
  std::vector<ThreadPool*> pools_;
  uint64_t started_ = 0;
  std::deque<std::future<std::vector<Examples>>> loading_;
};

}  // namespace hunch

#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace hunch {

/// Threads that outlive each job, so that what they keep in thread-local storage stays warm.
class ThreadPool {
 public:
  /// The calling thread counts as one of `threads`.
  explicit ThreadPool(int threads);
  ~ThreadPool();

  int size() const { return static_cast<int>(workers_.size()) + 1; }

  /// Runs task(0) to task(count - 1) and waits for them. Rethrows the first exception.
  void for_each(size_t count, const std::function<void(size_t)>& task);

 private:
  void work(std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable changed_;
  const std::function<void(size_t)>* task_ = nullptr;
  size_t count_ = 0;
  size_t started_ = 0;
  size_t finished_ = 0;
  std::exception_ptr error_;
  bool closing_ = false;
  std::vector<std::jthread> workers_;
};

/// The last stage of a job: commits run one at a time, in the order that jobs were made.
using Commit = std::function<void()>;
/// The stage of a job that runs in parallel with other jobs.
using Job = std::function<Commit()>;

/// Runs the jobs that `next_job` makes until it returns an empty one. `next_job` is called by one
/// thread at a time. At most `threads` jobs exist at once, and the outcome does not depend on it.
void run_in_order(int threads, const std::function<Job()>& next_job);

}  // namespace hunch

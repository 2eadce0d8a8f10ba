#include "util/threads/thread_pool.h"

#include <utility>

namespace hunch {

ThreadPool::ThreadPool(int threads) {
  for (int i = 1; i < threads; ++i) {
    workers_.emplace_back([this] {
      std::unique_lock lock(mutex_);
      while (!closing_) {
        changed_.wait(lock, [this] { return closing_ || started_ < count_; });
        work(lock);
      }
    });
  }
}

ThreadPool::~ThreadPool() {
  const std::scoped_lock lock(mutex_);
  closing_ = true;
  changed_.notify_all();
}

void ThreadPool::work(std::unique_lock<std::mutex>& lock) {
  while (started_ < count_) {
    const size_t index = started_++;
    std::exception_ptr error;
    if (!error_) {
      lock.unlock();
      try {
        (*task_)(index);
      } catch (...) {
        error = std::current_exception();
      }
      lock.lock();
    }
    if (!error_) error_ = error;
    if (++finished_ == count_) changed_.notify_all();
  }
}

void ThreadPool::for_each(size_t count, const std::function<void(size_t)>& task) {
  std::unique_lock lock(mutex_);
  task_ = &task;
  count_ = count;
  started_ = finished_ = 0;
  changed_.notify_all();
  work(lock);
  changed_.wait(lock, [this] { return finished_ == count_; });
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

void run_in_order(int threads, const std::function<Job()>& next_job) {
  std::mutex making;
  size_t made = 0;
  bool exhausted = false;

  std::mutex committing;
  std::condition_variable turn_changed;
  size_t turn = 0;
  bool failed = false;

  const auto run_one = [&] {
    std::unique_lock making_lock(making);
    // Stays set if next_job() throws.
    if (std::exchange(exhausted, true)) return false;
    const Job job = next_job();
    if (!job) return false;
    exhausted = false;
    const size_t ticket = made++;
    making_lock.unlock();

    const Commit commit = job();
    std::unique_lock lock(committing);
    turn_changed.wait(lock, [&] { return failed || turn == ticket; });
    if (failed) return false;
    commit();
    ++turn;
    turn_changed.notify_all();
    return true;
  };

  ThreadPool(threads).for_each(threads, [&](size_t) {
    try {
      while (run_one()) {
      }
    } catch (...) {
      const std::scoped_lock lock(committing);
      failed = true;
      turn_changed.notify_all();
      throw;
    }
  });
}

}  // namespace hunch

// Bounds on how much work is in hand at once.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "server/message.h"

namespace hunch {

/// Counts the requests of one kind, and refuses those beyond its depth.
class Queue {
 public:
  /// Held for as long as a request is waiting or running.
  class Place {
   public:
    explicit Place(Queue& queue) : queue_(queue) {
      if (++queue.size_ <= queue.depth_) return;
      --queue.size_;
      throw Refusal(429, fmt::format("the queue of {} is full, at {}; try again shortly",
                                     queue.what_, queue.depth_));
    }
    Place(const Place&) = delete;
    ~Place() { --queue_.size_; }

   private:
    Queue& queue_;
  };

  Queue(std::string_view what, int depth) : what_(what), depth_(depth) {}

  int size() const { return std::min(size_.load(), depth_); }

 private:
  std::string_view what_;
  int depth_;
  std::atomic<int> size_ = 0;
};

/// Lets a few threads through at a time, in the order that they came.
class FairSemaphore {
 public:
  explicit FairSemaphore(int width) : admitted_(width) {}

  void lock() {
    std::unique_lock guard(mutex_);
    const uint64_t ticket = tickets_++;
    moved_.wait(guard, [&] { return ticket < admitted_; });
  }

  void unlock() {
    const std::scoped_lock guard(mutex_);
    ++admitted_;
    moved_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable moved_;
  uint64_t tickets_ = 0;
  uint64_t admitted_;
};

}  // namespace hunch

#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

namespace hunch {

/// A queue that any thread may post to, and one thread takes from.
template <class T>
class Mailbox {
 public:
  void post(T message) {
    const std::scoped_lock lock(mutex_);
    messages_.push_back(std::move(message));
    arrived_.notify_one();
  }

  /// The oldest, or nothing if none comes within `seconds`.
  std::optional<T> take(double seconds) {
    std::unique_lock lock(mutex_);
    if (!arrived_.wait_for(lock, std::chrono::duration<double>(seconds),
                           [&] { return !messages_.empty(); }))
      return std::nullopt;
    std::optional<T> message = std::move(messages_.front());
    messages_.pop_front();
    return message;
  }

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<T> messages_;
};

}  // namespace hunch

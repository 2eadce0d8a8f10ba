#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <unordered_map>

namespace hunch {

/// The last few values that were added, by key. Safe to share between threads.
template <class T>
class RecentValues {
 public:
  explicit RecentValues(size_t most) : most_(most) {}

  std::optional<T> find(uint64_t key) const {
    const std::scoped_lock lock(mutex_);
    const auto found = values_.find(key);
    return found == values_.end() ? std::nullopt : std::optional(found->second);
  }

  /// A key that is there already keeps its value.
  void add(uint64_t key, T value) {
    const std::scoped_lock lock(mutex_);
    if (values_.emplace(key, std::move(value)).second) order_.push_back(key);
    if (order_.size() <= most_) return;
    values_.erase(order_.front());
    order_.pop_front();
  }

 private:
  size_t most_;
  mutable std::mutex mutex_;
  std::unordered_map<uint64_t, T> values_;
  std::deque<uint64_t> order_;
};

}  // namespace hunch

#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace hunch {

inline constexpr size_t kCacheLine = 64;

template <class T>
struct CacheLineAllocator {
  using value_type = T;

  CacheLineAllocator() = default;
  template <class U>
  explicit CacheLineAllocator(const CacheLineAllocator<U>&) {}

  static T* allocate(size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), std::align_val_t{kCacheLine}));
  }
  static void deallocate(T* pointer, size_t) {
    ::operator delete(pointer, std::align_val_t{kCacheLine});
  }

  bool operator==(const CacheLineAllocator&) const = default;
};

/// A vector load that straddles two cache lines takes twice as long.
using AlignedFloats = std::vector<float, CacheLineAllocator<float>>;

inline void make_room(AlignedFloats& memory, size_t count) {
  if (memory.size() < count) memory.resize(count);
}

}  // namespace hunch

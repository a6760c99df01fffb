#pragma once

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstdint>
#include <new>
#include <span>

#include "exec/buffer.hpp"

namespace rayface {

/// Runs steps on the threads of the caller's oneTBB arena. exec/buffer.hpp has the contract.
class HostExecutor {
 public:
  static constexpr bool kOnHost = true;

  template <class T>
  Buffer<T> allocate(std::size_t count) {
    constexpr std::align_val_t kCacheLine{64};
    return {static_cast<T*>(::operator new(count * sizeof(T), kCacheLine)), count,
            [](T* data) { ::operator delete(data, kCacheLine); }};
  }

  template <class T>
  Buffer<const T> share(std::span<const T> items) {
    return {items.data(), items.size(), [](const T* /*borrowed*/) {}};
  }

  template <class T>
  void copy(const T* from, std::size_t count, T* to) {
    std::copy_n(from, count, to);
  }

  template <class Step>
  void for_each(const char* /*name*/, std::size_t count, Step step) {
    constexpr std::size_t kGrain = 1024;
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, kGrain), [&](const auto& range) {
      for (std::size_t i = range.begin(); i < range.end(); ++i) step(i);
    });
  }

  static void exclusive_sum(std::uint32_t* values, std::size_t count);
  static void sort_by_key(std::uint64_t* keys, std::uint32_t* values, std::size_t count);
};

}  // namespace rayface

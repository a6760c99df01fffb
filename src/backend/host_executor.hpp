#pragma once

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstdint>
#include <span>

#include "backend/buffer.hpp"
#include "backend/free_memory.hpp"

namespace rayface {

/// Runs steps on the threads of the caller's oneTBB arena. backend/buffer.hpp has the contract.
class HostExecutor {
 public:
  static constexpr bool kOnHost = true;

  template <class T>
  Buffer<T> allocate(std::size_t count) {
    return {static_cast<T*>(allocate_pages(count * sizeof(T))), count,
            [count](T* data) { free_pages(data, count * sizeof(T)); }};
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
    constexpr std::size_t kGrain = 512;
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, kGrain), [&](const auto& range) {
      for (std::size_t i = range.begin(); i < range.end(); ++i) step(i);
    });
  }

  static void exclusive_sum(std::uint32_t* values, std::size_t count);
  static void sort_by_key(std::uint64_t* keys, std::uint32_t* values, std::size_t count);

  [[nodiscard]] static std::uint64_t memory_left() { return host_memory_left(); }
  static void require_memory(std::uint64_t bytes, std::string_view job, std::string_view advice) {
    require_host_memory(bytes, job, advice);
  }

 private:
  /// Aligned to a cache line, and if it is large on huge pages, which are far fewer faults.
  static void* allocate_pages(std::size_t bytes);
  static void free_pages(void* memory, std::size_t bytes);
};

}  // namespace rayface

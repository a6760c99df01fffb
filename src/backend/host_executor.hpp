#pragma once

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstdint>
#include <span>

#include "backend/executor.hpp"
#include "backend/free_memory.hpp"
#include "backend/host_memory.hpp"

namespace rayface {

/// Runs steps on the threads of the caller's oneTBB arena.
class HostExecutor {
 public:
  static constexpr bool kOnHost = true;

  template <class T>
  Buffer<T> allocate(std::size_t count) {
    return allocate_on_host<T>(count);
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
};

static_assert(Executor<HostExecutor>);

}  // namespace rayface

#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "backend/executor.hpp"
#include "backend/free_memory.hpp"
#include "backend/host_memory.hpp"
#include "backend/threads.hpp"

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
    parallel_for(count, step, kGrain);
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

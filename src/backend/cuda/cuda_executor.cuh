#pragma once

#include <span>
#include <string_view>

#include "backend/cuda/launcher.hpp"
#include "backend/cuda/memory_pool.hpp"
#include "backend/executor.hpp"

namespace rayface {

template <class Step>
__global__ void step_kernel(const Window<1> window, const __grid_constant__ Step step) {
  const Index<1> item = window.item();
  if (window.contains(item)) step(item[0]);
}

/// Runs steps in a stream of its own.
class CudaExecutor : public Launcher {
 public:
  static constexpr bool kOnHost = false;

  CudaExecutor(const Device& device, const MemoryPool& pool) : Launcher(device), pool_(pool) {}

  template <class T>
  Buffer<T> allocate(std::size_t count) {
    return {static_cast<T*>(pool_.allocate(count * sizeof(T), stream())), count,
            [stream = stream()](T* data) {
              static_cast<void>(cudaFreeAsync(const_cast<std::remove_const_t<T>*>(data), stream));
            }};
  }

  template <class T>
  Buffer<const T> share(std::span<const T> items) {
    Buffer<const T> buffer = allocate<const T>(items.size());
    copy(items.data(), items.size(), const_cast<T*>(buffer.data()));
    return buffer;
  }

  template <class T>
  void copy(const T* from, std::size_t count, T* to) {
    copy_bytes(from, count * sizeof(T), to);
  }

  template <class Step>
  void for_each(const char* name, std::size_t count, Step step) {
    const Kernel kernel{name, step_kernel<Step>};
    const Plan<1> launches = plan(kernel, {count}, Block{128});
    for (auto next = launches.next({}); next; next = launches.next(next))
      launch(kernel, *next, step);
  }

  void exclusive_sum(std::uint32_t* values, std::size_t count);
  void sort_by_key(std::uint64_t* keys, std::uint32_t* values, std::size_t count);

  [[nodiscard]] std::uint64_t memory_left() const;
  /// Throws DeviceMemoryError.
  void require_memory(std::uint64_t bytes, std::string_view job, std::string_view advice) const;

 private:
  void copy_bytes(const void* from, std::size_t bytes, void* to);

  const MemoryPool& pool_;
};

static_assert(Executor<CudaExecutor>);

/// CUB is called twice: first to learn how much scratch memory it needs.
template <class Call>
void run_cub(CudaExecutor& executor, const char* action, Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes), action);
  const auto scratch = executor.allocate<std::byte>(bytes);
  check(call(scratch.data(), bytes), action);
}

}  // namespace rayface

// Data-parallel steps, written once for the host and the GPU.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include "kernels/math/portable.hpp"

namespace rayface {

/// An array in an executor's memory. It is move-only, and must not outlive the executor.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(T* data, std::size_t size, std::function<void(T*)> release)
      : data_(data, std::move(release)), size_(size) {}

  [[nodiscard]] T* data() const { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }

 private:
  std::unique_ptr<T, std::function<void(T*)>> data_;
  std::size_t size_ = 0;
};

/// A step that several .cu files use cannot be a lambda: nvcc keeps a lambda's copier in a variable
/// of each file, and the linker may pair one file's code with another's unset variable.
template <class T>
struct FillStep {
  T* items;
  T value;

  RF_INLINE void operator()(std::size_t i) const { items[i] = value; }
};

/// What runs steps: HostExecutor or CudaExecutor.
template <class E>
concept Executor = requires(E executor, std::size_t n, std::uint32_t* values, std::uint64_t* keys,
                            std::span<const std::uint32_t> host_data, FillStep<int> step,
                            std::string_view text) {
  // Whether its memory is the host's.
  { E::kOnHost } -> std::convertible_to<bool>;
  // Uninitialised.
  { executor.template allocate<int>(n) } -> std::same_as<Buffer<int>>;
  // Makes host data readable by steps.
  { executor.share(host_data) } -> std::same_as<Buffer<const std::uint32_t>>;
  // Between any two places. It is done on return.
  executor.copy(host_data.data(), n, values);
  // Calls step(i) for each i below n, in any order.
  executor.for_each("name", n, step);
  // In place.
  executor.exclusive_sum(values, n);
  // Equal keys stay in order.
  executor.sort_by_key(keys, values, n);
  // The bytes that could still be allocated.
  { executor.memory_left() } -> std::same_as<std::uint64_t>;
  // Throws unless n bytes are left, with words for the job and for advice.
  executor.require_memory(n, text, text);
};

template <Executor E, class T>
T read_back(E& executor, const T* item) {
  T value;
  executor.copy(item, 1, &value);
  return value;
}

template <Executor E, class T>
void fill(E& executor, T* items, std::size_t count, T value) {
  executor.for_each("fill", count, FillStep<T>{items, value});
}

/// Replaces `count` sizes by where each starts, and returns their total. That goes in one more
/// entry, for which `sizes` must have space.
template <Executor E>
std::uint32_t sizes_to_starts(E& executor, std::uint32_t* sizes, std::size_t count) {
  executor.exclusive_sum(sizes, count + 1);
  return read_back(executor, sizes + count);
}

}  // namespace rayface

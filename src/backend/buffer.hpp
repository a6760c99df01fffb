// Preparing a scene is a series of data-parallel steps, written once over an *executor*:
// HostExecutor or CudaExecutor. Both offer:
//
//   kOnHost                         whether its memory is the host's
//   allocate<T>(n)                  an uninitialised Buffer
//   share(span)                     host data, made readable by steps
//   copy(from, n, to)               between any two places, done on return
//   for_each(name, n, step)         step(i) for each i below n, in any order
//   exclusive_sum(values, n)        in place
//   sort_by_key(keys, values, n)    by 64-bit keys; equal keys stay in order
//   memory_left()                   the bytes that could still be allocated
//   require_memory(n, job, advice)  throws unless n bytes are left; see backend/free_memory.hpp
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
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

template <class Executor, class T>
T read_back(Executor& executor, const T* item) {
  T value;
  executor.copy(item, 1, &value);
  return value;
}

/// A step that several .cu files use cannot be a lambda: nvcc keeps a lambda's copier in a variable
/// of each file, and the linker may pair one file's code with another's unset variable.
template <class T>
struct FillStep {
  T* items;
  T value;

  RF_INLINE void operator()(std::size_t i) const { items[i] = value; }
};

template <class Executor, class T>
void fill(Executor& executor, T* items, std::size_t count, T value) {
  executor.for_each("fill", count, FillStep<T>{items, value});
}

/// Replaces `count` sizes by where each starts, and returns their total. That goes in one more
/// entry, for which `sizes` must have room.
template <class Executor>
std::uint32_t sizes_to_starts(Executor& executor, std::uint32_t* sizes, std::size_t count) {
  executor.exclusive_sum(sizes, count + 1);
  return read_back(executor, sizes + count);
}

}  // namespace rayface

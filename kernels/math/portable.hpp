// What lets one piece of code compile for the host and for the GPU.
#pragma once

#include <cstdint>
#include <cstring>

#ifdef __CUDACC__
#include <cuda/atomic>
/// Marks a lambda that the host and the GPU share.
#define RF_SHARED __host__ __device__
#else
#include <atomic>
#define RF_SHARED
#endif

/// Marks a function that the host and the GPU share. It is always inlined, so that a copy compiled
/// for one set of vector instructions can never be linked into code for another.
#define RF_INLINE RF_SHARED inline __attribute__((always_inline))

/// Marks a shared function that seldom runs, to keep its registers out of the hot loop.
#define RF_COLD [[maybe_unused]] static RF_SHARED __attribute__((noinline, flatten))

/// The same for one that the host compiles in a single file.
#ifdef __CUDA_ARCH__
#define RF_OUT_OF_LINE RF_COLD
#else
#define RF_OUT_OF_LINE RF_SHARED
#endif

namespace rayface {

template <class To, class From>
RF_INLINE To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

/// The place of the lowest bit that is set. There must be one.
RF_INLINE int lowest_bit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

/// Keeps the GPU's compiler from tracing a value back through branches, which costs it
/// instructions.
template <class Word32>
RF_INLINE void pin([[maybe_unused]] Word32& value) {
#ifdef __CUDA_ARCH__
  asm volatile("" : "+r"(value));
#endif
}

/// `std::array` for code that the GPU runs too.
template <class T, int Size>
struct Array {
  T items[Size];  // NOLINT(modernize-avoid-c-arrays)

  RF_INLINE T& operator[](std::int64_t index) { return items[index]; }
  RF_INLINE const T& operator[](std::int64_t index) const { return items[index]; }
};

/// `std::span` for code that the GPU runs too.
template <class T>
struct Span {
  T* data;
  std::uint32_t size;

  RF_INLINE T& operator[](std::uint32_t index) const { return data[index]; }
};

/// Adds an item to a list that is sorted by `before`, unless its equal is there, and returns the
/// new size. A list that is at its `capacity` loses its last item.
template <class T, class Before>
RF_INLINE std::uint32_t insert_sorted(Span<T> list, std::uint32_t capacity, const T& item,
                                      Before before) {
  std::uint32_t place = list.size;
  while (place > 0 && before(item, list[place - 1])) --place;
  if (place == capacity || (place > 0 && !before(list[place - 1], item))) return list.size;
  const std::uint32_t size = list.size < capacity ? list.size + 1 : capacity;
  for (std::uint32_t i = size - 1; i > place; --i) list[i] = list[i - 1];
  list[place] = item;
  return size;
}

#ifdef __CUDACC__
template <class T>
using AtomicRef = cuda::atomic_ref<T, cuda::thread_scope_device>;
inline constexpr auto kRelaxed = cuda::memory_order_relaxed;
inline constexpr auto kAcquireRelease = cuda::memory_order_acq_rel;
#else
template <class T>
using AtomicRef = std::atomic_ref<T>;
inline constexpr auto kRelaxed = std::memory_order_relaxed;
inline constexpr auto kAcquireRelease = std::memory_order_acq_rel;
#endif

template <class T>
RF_INLINE void atomic_add(T& target, T amount) {
  AtomicRef<T>(target).fetch_add(amount, kRelaxed);
}

template <class T>
RF_INLINE void atomic_max(T& target, T value) {
#ifdef __CUDACC__
  AtomicRef<T>(target).fetch_max(value, kRelaxed);
#else
  const AtomicRef<T> atomic(target);
  T seen = atomic.load(kRelaxed);
  while (seen < value && !atomic.compare_exchange_weak(seen, value, kRelaxed)) {
  }
#endif
}

template <class T>
RF_INLINE void atomic_min(T& target, T value) {
  const AtomicRef<T> atomic(target);
  T seen = atomic.load(kRelaxed);
  while (value < seen && !atomic.compare_exchange_weak(seen, value, kRelaxed)) {
  }
}

}  // namespace rayface

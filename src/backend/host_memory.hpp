// Large arrays on the host. Left to the one thread that fills such an array, its page faults would
// take several times as long as the filling.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "backend/executor.hpp"

namespace rayface {

/// Aligned to a cache line, and if it is large on huge pages, which are far fewer faults.
[[nodiscard]] void* allocate_pages(std::size_t bytes);
void free_pages(void* memory, std::size_t bytes);

/// Backs the whole huge pages within unused memory, on the threads of the caller's arena.
void page_in(std::span<std::byte> memory);

template <class T>
Buffer<T> allocate_on_host(std::size_t count) {
  return {static_cast<T*>(allocate_pages(count * sizeof(T))), count,
          [count](T* data) { free_pages(data, count * sizeof(T)); }};
}

template <class T>
Buffer<T> allocate_paged_in(std::size_t count) {
  Buffer<T> buffer = allocate_on_host<T>(count);
  page_in({reinterpret_cast<std::byte*>(buffer.data()), buffer.bytes()});
  return buffer;
}

template <class T>
void reserve_paged_in(std::vector<T>& empty, std::size_t count) {
  empty.reserve(count);
  page_in({reinterpret_cast<std::byte*>(empty.data()), count * sizeof(T)});
}

/// As `std::vector<T>(count)`.
template <class T>
[[nodiscard]] std::vector<T> vector_paged_in(std::size_t count) {
  std::vector<T> items;
  reserve_paged_in(items, count);
  items.resize(count);
  return items;
}

}  // namespace rayface

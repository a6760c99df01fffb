#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace rayface {

/// Backs the whole huge pages within unused memory, on the threads of the caller's arena.
void page_in_unused(std::span<std::byte> memory);

/// Makes room in an empty vector. Left to the one thread that fills it, the page faults of a large
/// one would take several times as long as the filling.
template <class T>
void reserve_paged_in(std::vector<T>& empty, std::size_t count) {
  empty.reserve(count);
  page_in_unused({reinterpret_cast<std::byte*>(empty.data()), count * sizeof(T)});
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

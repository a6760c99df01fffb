#pragma once

#include <new>

#include "exec/host_executor.hpp"

namespace rayface {

inline constexpr std::size_t kHugePage = std::size_t{2} << 20;

/// Asks for huge pages, and touches them on all threads. `memory` is aligned to kHugePage.
void page_in(std::byte* memory, std::size_t bytes);

/// Host memory for a result. If it is large, page faults in the one thread of a copy from a card
/// would take several times as long as the copy itself.
template <class T>
Buffer<T> allocate_paged_in(std::size_t count) {
  if (count * sizeof(T) < kHugePage) return HostExecutor().allocate<T>(count);
  constexpr std::align_val_t kAlignment{kHugePage};
  Buffer<T> buffer(static_cast<T*>(::operator new(count * sizeof(T), kAlignment)), count,
                   [](T* data) { ::operator delete(data, kAlignment); });
  page_in(reinterpret_cast<std::byte*>(buffer.data()), buffer.bytes());
  return buffer;
}

}  // namespace rayface

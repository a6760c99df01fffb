#pragma once

#include "backend/host_executor.hpp"

namespace rayface {

inline constexpr std::size_t kHugePage = std::size_t{2} << 20;

/// Touches each page, on all threads.
void page_in(std::byte* memory, std::size_t bytes);

/// Host memory for a result. If it is large, page faults in the one thread of a copy from a card
/// would take several times as long as the copy itself.
template <class T>
Buffer<T> allocate_paged_in(std::size_t count) {
  Buffer<T> buffer = HostExecutor().allocate<T>(count);
  if (buffer.bytes() >= kHugePage) {
    page_in(reinterpret_cast<std::byte*>(buffer.data()), buffer.bytes());
  }
  return buffer;
}

}  // namespace rayface

#include "backend/reserve.hpp"

#include <sys/mman.h>

#include <memory>

#include "backend/host_pages.hpp"

namespace rayface {

void page_in_unused(std::span<std::byte> memory) {
  void* first = memory.data();
  std::size_t bytes = memory.size();
  if (std::align(kHugePage, kHugePage, first, bytes) == nullptr) return;
  bytes -= bytes % kHugePage;
  ::madvise(first, bytes, MADV_HUGEPAGE);  // If it is refused, small pages will do.
  page_in(static_cast<std::byte*>(first), bytes);
}

}  // namespace rayface

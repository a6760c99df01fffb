#include "backend/host_pages.hpp"

#include <sys/mman.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <new>

namespace rayface {
namespace {

std::align_val_t alignment_for(std::size_t bytes) {
  constexpr std::size_t kCacheLine = 64;
  return std::align_val_t{bytes < kHugePage ? kCacheLine : kHugePage};
}

}  // namespace

void* HostExecutor::allocate_pages(std::size_t bytes) {
  void* const memory = ::operator new(bytes, alignment_for(bytes));
  // If it is refused, small pages will do.
  if (bytes >= kHugePage) ::madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

void HostExecutor::free_pages(void* memory, std::size_t bytes) {
  ::operator delete(memory, alignment_for(bytes));
}

void page_in(std::byte* memory, std::size_t bytes) {
  constexpr std::size_t kSmallPage = 4096;
  tbb::parallel_for(std::size_t{0}, bytes, kHugePage, [&](std::size_t first) {
    for (std::size_t i = first; i < std::min(first + kHugePage, bytes); i += kSmallPage) {
      memory[i] = {};
    }
  });
}

}  // namespace rayface

#include "backend/host_memory.hpp"

#include <sys/mman.h>
#include <tbb/parallel_for.h>

#include <memory>
#include <new>

namespace rayface {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;

std::align_val_t alignment_for(std::size_t bytes) {
  constexpr std::size_t kCacheLine = 64;
  return std::align_val_t{bytes < kHugePage ? kCacheLine : kHugePage};
}

/// If they are refused, small pages will do.
void ask_for_huge_pages(void* memory, std::size_t bytes) {
  ::madvise(memory, bytes, MADV_HUGEPAGE);
}

}  // namespace

void* allocate_pages(std::size_t bytes) {
  void* const memory = ::operator new(bytes, alignment_for(bytes));
  if (bytes >= kHugePage) ask_for_huge_pages(memory, bytes);
  return memory;
}

void free_pages(void* memory, std::size_t bytes) {
  ::operator delete(memory, alignment_for(bytes));
}

void page_in(std::span<std::byte> memory) {
  constexpr std::size_t kSmallPage = 4096;
  void* start = memory.data();
  std::size_t bytes = memory.size();
  if (std::align(kHugePage, kHugePage, start, bytes) == nullptr) return;
  bytes -= bytes % kHugePage;
  ask_for_huge_pages(start, bytes);
  tbb::parallel_for(std::size_t{0}, bytes, kHugePage, [&](std::size_t first) {
    for (std::size_t i = first; i < first + kHugePage; i += kSmallPage) {
      static_cast<std::byte*>(start)[i] = {};
    }
  });
}

}  // namespace rayface

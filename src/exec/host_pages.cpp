#include "exec/host_pages.hpp"

#include <sys/mman.h>
#include <tbb/parallel_for.h>

#include <algorithm>

namespace rayface {

void page_in(std::byte* memory, std::size_t bytes) {
  constexpr std::size_t kSmallPage = 4096;
  ::madvise(memory, bytes, MADV_HUGEPAGE);  // If it is refused, small pages will do.
  tbb::parallel_for(std::size_t{0}, bytes, kHugePage, [&](std::size_t first) {
    for (std::size_t i = first; i < std::min(first + kHugePage, bytes); i += kSmallPage) {
      memory[i] = {};
    }
  });
}

}  // namespace rayface

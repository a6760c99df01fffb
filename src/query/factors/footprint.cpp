#include "query/factors/footprint.hpp"

#include <fmt/core.h>

#include "backend/free_memory.hpp"
#include "rayface/error.hpp"

namespace rayface::factors {
namespace {

constexpr std::uint64_t kBytesPerEntry = 16;

}  // namespace

std::uint64_t Footprint::working_bytes() const {
  // Each step reads one copy and writes another, and pooling can double the entries.
  constexpr std::uint64_t kBytesPerRow = 256;
  return entries * kBytesPerEntry * (raw ? 2 : 4) + rows * kBytesPerRow;
}

std::uint64_t Footprint::result_bytes() const {
  // Rays find about half of the entries from both ends.
  return (raw ? entries : entries + entries / 2) * kBytesPerEntry;
}

std::string Footprint::name() const {
  return fmt::format("a matrix of about {} million view factors",
                     (result_bytes() / kBytesPerEntry + 999'999) / 1'000'000);
}

void require_indexable(std::uint64_t entries, std::uint64_t rows) {
  // Each row may yet gain a diagonal entry.
  const std::uint64_t limit = UINT32_MAX - rows - 1;
  if (entries <= limit) return;
  throw InputError(fmt::format("the matrix has more than {} entries; {}", limit, kMakeItSmaller));
}

void require_memory_to_finish(const Footprint& so_far) {
  require_host_memory(so_far.working_bytes() - so_far.entries * kBytesPerEntry,
                      so_far.name() + " so far", kMakeItSmaller);
}

}  // namespace rayface::factors

#include "query/factors/footprint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "backend/free_memory.hpp"
#include "kernels/math/hash.hpp"
#include "query/factors/budget.hpp"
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

std::vector<std::uint64_t> least_rays(const Layout& layout, const ViewFactorOptions& options,
                                      std::vector<std::uint64_t> rays) {
  if (options.rays > 0) return rays;
  const std::uint64_t least = std::min(round_up(fewest_rays(options.tolerance)), options.max_rays);
  rays.resize(layout.size());
  for (const std::uint32_t row : layout.emitters) rays[row] = std::max(rays[row], least);
  return rays;
}

std::uint64_t most_entries(const Layout& layout, std::span<const std::uint64_t> rays) {
  std::uint64_t entries = 0;
  for (const std::uint64_t row_rays : rays) {
    entries += std::min<std::uint64_t>(row_rays, layout.columns());
  }
  return entries;
}

std::vector<std::uint64_t> sample_of(const Layout& layout, std::span<const std::uint64_t> rays) {
  // About this many rays, from enough rows to be typical, but at most a small share of the job.
  constexpr std::uint64_t kRays = 1U << 20;
  const std::size_t stride = std::max<std::size_t>(
      std::min(std::reduce(rays.begin(), rays.end()) / kRays, layout.emitters.size() / 32), 32);
  std::vector<std::uint64_t> sample(layout.size());
  for (std::size_t first = 0; first < layout.emitters.size(); first += stride) {
    const std::size_t choices = std::min(stride, layout.emitters.size() - first);
    const std::uint32_t row = layout.emitters[first + hash(0, first) % choices];
    sample[row] = rays[row];
  }
  return sample;
}

}  // namespace rayface::factors

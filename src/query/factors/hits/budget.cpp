#include "query/factors/hits/budget.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "kernels/math/hash.hpp"

namespace rayface::factors {

std::uint64_t round_up(std::uint64_t rays) {
  const std::uint64_t power = std::bit_ceil(std::max(rays, std::uint64_t{4} * kReplicates));
  return power / 4 * 3 >= rays ? power / 4 * 3 : power;
}

std::uint64_t fewest_rays(double tolerance) {
  // With N rays, an entry is too noisy only if it is above N * tolerance^2. The chance that no ray
  // finds such a target is exp(-(N * tolerance)^2), which this keeps to about 1 in 10,000.
  return static_cast<std::uint64_t>(std::ceil(3 / tolerance));
}

std::vector<std::uint64_t> fixed_rays(const Layout& layout, std::uint64_t rays_per_face) {
  std::vector<std::uint64_t> rays(layout.size());
  for (const std::uint32_t row : layout.emitters) {
    rays[row] = rays_per_face * (layout.by_face() ? 1 : layout.members_of(row).size());
  }
  return rays;
}

Budget::Budget(const Layout& layout, const ViewFactorOptions& options,
               std::span<const std::uint64_t> least_rays)
    : layout_(layout),
      least_of_row_(least_rays),
      least_(fewest_rays(options.tolerance)),
      most_(std::min(options.max_rays, kMaxRays / 2 / layout.size())),
      spent_(layout.size()) {}

std::vector<std::uint64_t> Budget::trial() const {
  std::vector<std::uint64_t> rays(layout_.size());
  const std::uint64_t each = round_up(std::min(least_, most_) / 4);
  for (const std::uint32_t row : layout_.emitters) rays[row] = std::min(each, most_);
  return rays;
}

std::vector<std::uint64_t> Budget::grant(std::span<const std::uint64_t> demand) {
  std::vector<std::uint64_t> rays(layout_.size());
  bool any = false;
  capped_ = false;
  for (const std::uint32_t row : layout_.emitters) {
    if (demand[row] == 0 && spent_[row] >= least_) continue;
    // A small top-up would be made of poor nets, and would soon call for another.
    const std::uint64_t smallest =
        spent_[row] == 0 ? std::max(least_, least_of_row_[row]) : spent_[row] / 4;
    rays[row] = std::min(round_up(std::max(demand[row], smallest)), most_ - spent_[row]);
    spent_[row] += rays[row];
    (rays[row] > 0 ? any : capped_) = true;
  }
  if (!any) rays.clear();
  return rays;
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

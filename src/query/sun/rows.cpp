#include "query/sun/rows.hpp"

#include <numeric>

#include "kernels/tally/sky_tally.hpp"

namespace rayface {
namespace {

double share(std::uint64_t part, std::uint64_t whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

}  // namespace

void append_sun_rows(const SunJob& job, std::span<const SunSums> rows, Sunlight& light) {
  for (const SunSums& row : rows) {
    light.sunlit.push_back(share(row.ticks, job.rays * job.daylight_ticks));
    light.sun_hours.push_back(job.hours.decode(share(row.ticks, job.rays)));
    light.exposure.push_back(job.exposure.decode(share(row.exposure, job.rays)));
    light.rays += row.traced;
  }
}

void append_sky_rows(const SunJob& job, std::span<const std::uint64_t> counts, std::size_t bins,
                     Sunlight& light) {
  const std::uint64_t rays = job.options.sky_rays;
  for (std::size_t row = 0; row < counts.size(); row += bins) {
    const auto sky = counts.subspan(row + 1, bins - 1);
    light.ground_view.push_back(share(counts[row + SkyTally::kGround], rays));
    light.sky_view.push_back(share(std::reduce(sky.begin(), sky.end()), rays));
    if (!job.options.sky_patches) continue;
    for (const std::uint64_t count : sky) light.sky_patches.push_back(share(count, rays));
  }
}

}  // namespace rayface

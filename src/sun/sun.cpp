#include "rayface/sun.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "cpu/cpu_shooter.hpp"
#include "scene/tracer.hpp"
#include "sun/gather_light.hpp"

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

std::uint64_t usual_sun_rays(std::size_t directions) {
  constexpr std::uint64_t kLeast = 16;
  constexpr std::uint64_t kLeastInAll = 1024;
  return std::max(kLeastInAll / std::bit_floor(std::max<std::size_t>(directions, 1)), kLeast);
}

Sunlight sun(const Scene& scene, std::span<const SunDirection> directions, const Compass& compass,
             const SunOptions& options) {
  const SunJob job(scene.mesh().face_count(), directions, compass, options);
  Sunlight light = run_query(scene, [&](auto& shooter, const PreparedScene& prepared) {
    return gather_light(shooter, prepared, job);
  });
  for (const std::uint32_t face : job.faces) {
    if (scene.areas()[face] > 0) light.rays += options.sky_rays * (options.two_sided ? 2 : 1);
  }
  light.faces = options.faces;
  return light;
}

}  // namespace rayface

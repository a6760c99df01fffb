#include "rayface/sun.hpp"

#include <algorithm>
#include <bit>

#include "backend/cpu/cpu_backend.hpp"
#include "query/sun/gather_light.hpp"
#include "scene/tracer.hpp"

namespace rayface {

std::uint64_t usual_sun_rays(std::size_t directions) {
  constexpr std::uint64_t kLeast = 16;
  constexpr std::uint64_t kLeastInAll = 1024;
  return std::max(kLeastInAll / std::bit_floor(std::max<std::size_t>(directions, 1)), kLeast);
}

Sunlight sun(const Scene& scene, std::span<const SunDirection> directions, const Compass& compass,
             const SunOptions& options) {
  const SunJob job(scene.mesh().face_count(), directions, compass, options);
  Sunlight light = run_query(scene, [&](auto& backend, const PreparedScene& prepared) {
    return gather_light(backend, prepared, job);
  });
  for (const std::uint32_t face : job.faces) {
    if (scene.areas()[face] > 0) light.rays += options.sky_rays * (options.two_sided ? 2 : 1);
  }
  light.faces = options.faces;
  return light;
}

}  // namespace rayface

#include "rayface/sun.hpp"

#include <algorithm>
#include <bit>

#include "backend/cpu/cpu_backend.hpp"
#include "query/sun/gather_light.hpp"
#include "query/sun/sun_run.hpp"
#include "scene/tracer.hpp"

namespace rayface {
namespace {

/// A SkyTally with the copy of the code that serves it on this processor.
struct PacketSkyTally {
  SkyTally tally;
  decltype(&tally_sky_run<InstructionSet::baseline>) copy;

  friend void tally_run(const PacketSkyTally& sky, const RayBatch& batch, const TracedRun& run) {
    sky.copy(sky.tally, batch, run);
  }
};

}  // namespace

void trace_sun(CpuBackend& backend, const SunBatch& batch, Method method, const SunTally& tally,
               const ShareDone& progress) {
  const auto trace_copy =
      compiled_for(backend.instructions(), [](auto set) { return &trace_sun_run<set>; });
  // Rays to the sun are cheap, so y counts bundles of them: only a long run repays its entry nodes.
  constexpr std::uint64_t kBundle = 16;
  const std::uint64_t bundles = (batch.rays + kBundle - 1) / kBundle;
  const std::uint32_t length =
      CpuBackend::run_length(relative_ray_cost(batch.scene.faces.pair_count, method));
  const std::uint32_t depth = std::min(length, batch.sun_count);
  const Block run{1, length / depth, depth};

  const std::span suns(batch.suns, batch.sun_count);
  const auto run_from = [&](const Index<3>& item) {
    const std::uint64_t end_ray = std::min((item[1] + run.y) * kBundle, batch.rays);
    const auto own = suns.subspan(item[2], std::min<std::size_t>(depth, suns.size() - item[2]));
    trace_copy(batch, method, {item[0], item[1] * kBundle, end_ray, own}, tally);
  };
  CpuBackend::trace<3>({batch.rows, bundles, suns.size()}, run, run_from, progress);
}

void trace_sky(CpuBackend& backend, const RayBatch& batch, Method method, const SkyTally& tally,
               const ShareDone& progress) {
  const auto copy =
      compiled_for(backend.instructions(), [](auto set) { return &tally_sky_run<set>; });
  backend.shoot(batch, method, PacketSkyTally{tally, copy}, progress);
}

std::uint64_t usual_sun_rays(std::size_t directions) {
  constexpr std::uint64_t kLeast = 16;
  constexpr std::uint64_t kLeastInAll = 1024;
  return std::max(kLeastInAll / std::bit_floor(std::max<std::size_t>(directions, 1)), kLeast);
}

Sunlight sun(const Scene& scene, std::span<const SunDirection> directions, const Compass& compass,
             const SunOptions& options) {
  const SunJob job(scene.mesh().face_count(), directions, compass, options);
  Sunlight light = run_query(scene, [&](auto& backend, const PreparedScene& prepared) {
    const OpenParts& open = scene.tracer().open_parts(options.two_sided);
    return gather_light(backend, prepared, open.emitters.view(), job);
  });
  const std::span<const double> open_areas = scene.open_areas(options.two_sided);
  const std::size_t sides = options.two_sided ? 2 : 1;
  for (const std::uint32_t face : job.faces) {
    for (std::size_t side = 0; side < sides; ++side) {
      if (open_areas[face * sides + side] > 0) light.rays += options.sky_rays;
    }
  }
  light.faces = options.faces;
  return light;
}

}  // namespace rayface

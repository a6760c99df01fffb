#include "rayface/cast.hpp"

#include <spdlog/fmt/fmt.h>

#include "backend/cpu/cpu_backend.hpp"
#include "query/cast/cast_rays.hpp"
#include "rayface/error.hpp"
#include "scene/tracer.hpp"

namespace rayface {
namespace {

/// Checks what all queries take, and returns `query(back end, Casting)`.
template <class Query>
auto run_casting(const Scene& scene, const Rays& rays, const CastOptions& options, Query query) {
  if (rays.origins.count != rays.directions.count) {
    throw InputError(fmt::format("there are {} origins but {} directions", rays.origins.count,
                                 rays.directions.count));
  }
  if (rays.size() > 0 && (rays.origins.data == nullptr || rays.directions.data == nullptr)) {
    throw InputError("the rays have no data");
  }
  if (!(options.max_distance >= 0)) throw InputError("the greatest distance must be 0 or more");
  if (options.memory == Memory::device && scene.backend() != Backend::cuda) {
    throw InputError("the rays are on a GPU, but the scene was prepared on the CPU");
  }
  return run_query(scene, [&](auto& backend, const PreparedScene& prepared) {
    return query(backend, Casting{prepared, rays, options});
  });
}

}  // namespace

void refuse_ray(std::uint64_t index) {
  throw InputError(
      fmt::format("ray {} has a zero direction, or a number that is not finite", index));
}

Hits cast(const Scene& scene, const Rays& rays, const CastOptions& options) {
  return run_casting(scene, rays, options, [](auto& backend, const Casting& casting) {
    return cast_first(backend, casting);
  });
}

LaunchStats cast_into(const Scene& scene, const Rays& rays, const HitColumns& into,
                      const CastOptions& options) {
  return run_casting(scene, rays, options, [&](auto& backend, const Casting& casting) {
    return cast_first_into(backend, casting, into);
  });
}

Occlusion occluded(const Scene& scene, const Rays& rays, const CastOptions& options) {
  return run_casting(scene, rays, options, [](auto& backend, const Casting& casting) {
    return cast_any(backend, casting);
  });
}

Crossings cast_all(const Scene& scene, const Rays& rays, const CastOptions& options) {
  return run_casting(scene, rays, options, [](auto& backend, const Casting& casting) {
    return cast_through(backend, casting);
  });
}

RayCounts count_rays(const Scene& scene, const Rays& rays, HitMode hits,
                     const CastOptions& options) {
  return run_casting(scene, rays, options, [&](auto& backend, const Casting& casting) {
    return count_cast(backend, casting, hits);
  });
}

}  // namespace rayface

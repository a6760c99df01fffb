// The first hits of a ray batch's rays as a job (jobs.hpp), for rays too few to walk together.
#pragma once

#include "kernels/cast/emitted_rays.hpp"
#include "kernels/emit/shoot_again.hpp"

namespace rayface {

struct VolleyJob {
  /// They meet every crossing, since contacts are judged at the end.
  struct Rays : EmittedRays {
    static RF_INLINE bool meets(const Faces& /*faces*/, const Shot& /*shot*/,
                                const Crossing<float>& /*crossing*/) {
      return true;
    }
  };

  Rays rays;
  /// For each ray, the side on which it ends.
  Side* hits;

  using State = Nearest<float>;
  using Notes = Doubts<float>;

  static RF_INLINE State begin(std::uint64_t /*i*/, const Shot& shot) {
    return {.limit = shot.limit};
  }

  static RF_INLINE void meet(const Faces& /*faces*/, const Shot& shot, State& nearest,
                             Notes& doubts, const Crossing<float>& next) {
    weigh(next, is_contact(next.distance, next.depth, shot.ray.lead), nearest, doubts);
  }

  RF_INLINE void end(const SceneView& scene, std::uint64_t i, const Shot& shot,
                     const State& nearest, Notes& doubts) const {
    const Ray<float>& ray = shot.ray;
    hits[i] = conclude<Rarities::minded>(scene.faces, ray.source, ray.lead, nearest, doubts[0]);
    if (ray.astray || hits[i] == kUnsettled) [[unlikely]] {
      StackMemory<float> memory;
      hits[i] = shoot_again<Method::bvh>(scene, rays.batch.samples, rays.emitter(i), rays.number(i),
                                         memory);
    }
  }
};

}  // namespace rayface

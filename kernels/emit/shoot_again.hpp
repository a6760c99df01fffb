// The slow way to a first hit, for the few rays that come back kUnsettled.
#pragma once

#include "kernels/emit/emit.hpp"
#include "kernels/trace/first_hit.hpp"

namespace rayface {

/// Half an epsilon across a thin triangle, in its plane.
RF_INLINE Vec3f step_across(const Facet& sliver) {
  const Vec3f first = cross(sliver.normal, sliver.triangle.b - sliver.triangle.a);
  const Vec3f second = cross(sliver.normal, sliver.triangle.c - sliver.triangle.a);
  const Vec3f across = length(first) > length(second) ? first : second;
  return across * (sliver.triangle.epsilon() / 2 / max(length(across), 1e-30F));
}

template <Method How, Rarities Care = Rarities::minded>
RF_INLINE Side trace_with_care(const SceneView& scene, Side emitter, Ray<float> ray,
                               StackMemory<float>& memory) {
  // An astray origin may lie on a corner of a room, where it is neither in nor out. The ray is
  // tried from just either side. Inside it meets the kind of side that it left, and outside the
  // other.
  const Facet source(scene.faces, ray.source);
  const Vec3f origin =
      advance(ray.origin, source.normal, source.triangle.epsilon() * kRoundingEpsilons);
  const auto merit = [&](Side hit) { return hit == kNoSide ? 1 : hit % 2 == emitter % 2 ? 2 : 0; };
  Side best = kNoSide;
  for (int attempt = 0; attempt < (ray.astray ? 2 : 1); ++attempt) {
    if (ray.astray) ray.origin = advance(origin, step_across(source), attempt == 0 ? 1.0F : -1.0F);
    const Side hit = first_hit_in_two_walks<How, Care>(scene, ray, memory);
    if (attempt == 0 || merit(hit) > merit(best)) best = hit;
  }
  return best;
}

/// It makes the ray anew, which is cheaper than keeping all rays for it.
template <Method How, Rarities Care = Rarities::minded>
RF_COLD Side shoot_again(const SceneView& scene, const Samples& samples, Side emitter,
                         std::uint64_t number, StackMemory<float>& memory) {
  const Ray<float> ray = emit<float>(scene.faces, samples, emitter, number);
  return trace_with_care<How, Care>(scene, emitter, ray, memory);
}

}  // namespace rayface

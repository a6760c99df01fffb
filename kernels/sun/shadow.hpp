// Whether a ray reaches the sun. It does just where `closest_hits` would find that it escapes, but
// the walk ends at any face in its way.
#pragma once

#include "kernels/sun/sun_batch.hpp"
#include "kernels/trace/settle.hpp"

namespace rayface {

template <class Real>
struct Shadow {
  /// Bit i is set if ray i meets nothing, and if it takes `is_lit_after_all` to tell.
  std::uint64_t lit, unclear;
  /// The ordinal of a TriangleSide that the ray crosses, or of none.
  Word<Real> blocker;
};

/// For rays from open points. Only those that are `wanted` can be lit.
template <Method How, class Group, class Real, class Start>
RF_INLINE Shadow<Real> find_shadow(const SceneView& scene, const Ray<Real>& ray, Mask<Real> wanted,
                                   Start start) {
  Word<Real> blocker = ordinal(TriangleSide::none);
  Real limit = select(wanted && !ray.degenerate, Real(FLT_MAX), Real(0));
  std::uint64_t unclear = 0;
  const auto meet = [&](const Crossing<Real>& next) {
    const Mask<Real> contact = is_contact(next.distance, next.depth, ray.offset);
    limit = select(next.found && !contact, Real(0), limit);
    blocker = select(next.found, next.side, blocker);
    if (any(next.missed))
      unclear |= lane_bits(near_miss_distance(scene.faces, next, ray) < kInfinity);
    for_each_lane(next.found && contact, [&](int i) {
      if (may_shade(scene.faces, ray.source_of_ray(i), next.side_of_ray(i))) unclear |= 1U << i;
    });
  };
  for_each_crossing<How, Group, NearMisses::noted>(scene, ray, limit, start, meet);
  const std::uint64_t through = lane_bits(limit > 0.0F);
  return {through & ~unclear, (through & unclear) | lane_bits(wanted && ray.degenerate), blocker};
}

/// The slow way. The ray is made anew, to spare the walk registers.
RF_COLD bool is_lit_after_all(const RayBatch& batch, Emitter emitter, const Sun& sun,
                              std::uint64_t number) {
  const SunRay<float> again(depart_for_sun<float>(batch, emitter, sun.group, number), sun);
  return !is_blocked(batch.scene, batch.query(again.ray));
}

}  // namespace rayface

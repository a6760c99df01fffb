// Whether a ray reaches the sun. It does just where `closest_hits` would find that it escapes, but
// the walk ends at any face in its way.
#pragma once

#include "kernels/sun/sun_batch.hpp"
#include "kernels/trace/tie.hpp"

namespace rayface {

RF_COLD bool contact_shades(const Faces& faces, TriangleSide source, TriangleSide met,
                            float epsilons) {
  return contact_blocks(faces, source, met, epsilons);
}

template <class Real>
struct Shadow {
  /// Bit i is set if ray i meets nothing.
  std::uint64_t lit;
  /// The ordinal of a TriangleSide that the ray crosses, or of none.
  Word<Real> blocker;
};

/// Only `wanted` rays can be lit. None of them may be degenerate.
template <Method How, class Group, class Real, class Start>
RF_INLINE Shadow<Real> find_shadow(const SceneView& scene, const Ray<Real>& ray, Mask<Real> wanted,
                                   Start start) {
  Word<Real> blocker = ordinal(TriangleSide::none);
  Real limit = select(wanted, Real(FLT_MAX), Real(0));
  std::uint64_t covered = 0;
  for_each_crossing<How, Group>(scene, ray, limit, start, [&](const Crossing<Real>& next) {
    const Mask<Real> contact = is_contact(next.distance, next.depth, ray.offset);
    limit = select(next.found && !contact, Real(0), limit);
    blocker = select(next.found, next.side, blocker);
    for_each_lane(next.found && contact, [&](int i) {
      const float epsilons = lane(next.distance, i) / lane(ray.offset, i) - 1;
      if (contact_shades(scene.faces, ray.source_of_ray(i), next.side_of_ray(i), epsilons)) {
        covered |= std::uint64_t{1} << i;
      }
    });
  });
  return {lane_bits(limit > 0.0F) & ~covered, blocker};
}

/// The slow way, for a ray with a degenerate origin. It is made anew, to spare the walk registers.
RF_COLD bool degenerate_ray_is_lit(const RayBatch& batch, Emitter emitter, const Sun& sun,
                                   std::uint64_t number) {
  const SunRay<float> again(depart_for_sun<float>(batch, emitter, sun.group, number), sun);
  return trace_with_care(batch.scene, {again.ray}).side == TriangleSide::none;
}

}  // namespace rayface

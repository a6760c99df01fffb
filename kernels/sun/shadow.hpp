// Whether a ray reaches the sun. It does just where `first_hits` would find that it escapes, but
// the walk ends at any face in its way.
#pragma once

#include "kernels/emit/shoot_again.hpp"
#include "kernels/sun/sun_batch.hpp"

namespace rayface {

RF_COLD bool contact_shades(const Faces& faces, Side source, Side met, float epsilons) {
  return contact_blocks(faces, source, met, epsilons);
}

template <class Real>
struct Shadow {
  /// Bit i is set if ray i meets nothing.
  std::uint64_t lit;
  /// A side of a slot that the ray crosses, or kNoSide.
  Word<Real> blocker;
};

/// Only `wanted` rays can be lit. None of them may be astray.
template <Method How, class Group, class Real, class Start>
RF_INLINE Shadow<Real> find_shadow(const SceneView& scene, const Ray<Real>& ray, Mask<Real> wanted,
                                   Start start) {
  Word<Real> blocker = kNoSide;
  Real limit = select(wanted, Real(FLT_MAX), Real(0));
  std::uint64_t covered = 0;
  for_each_crossing<How, Group>(scene, ray, limit, start, [&](const Crossing<Real>& next) {
    const Mask<Real> contact = is_contact(next.distance, next.depth, ray.lead);
    limit = select(next.found && !contact, Real(0), limit);
    blocker = select(next.found, next.side, blocker);
    for_each_lane(next.found && contact, [&](int i) {
      const float epsilons = lane(next.distance, i) / lane(ray.lead, i) - 1;
      if (contact_shades(scene.faces, lane(ray.source, i), lane(next.side, i), epsilons)) {
        covered |= std::uint64_t{1} << i;
      }
    });
  });
  return {lane_bits(limit > 0.0F) & ~covered, blocker};
}

/// The slow way, for a ray that is astray.
template <Method How>
RF_COLD bool astray_ray_is_lit(const RayBatch& batch, Side emitter, const Sun& sun,
                               std::uint64_t number, StackMemory<float>& memory) {
  const SunRay<float> again(depart_for_sun<float>(batch, emitter, sun.group, number), sun);
  return trace_with_care<How, Rarities::ignored>(batch.scene, emitter, again.ray, memory) ==
         kNoSide;
}

}  // namespace rayface

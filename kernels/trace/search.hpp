// Finds the triangles in a ray's way, through the tree or by brute force.
#pragma once

#include "kernels/trace/face_test.hpp"
#include "kernels/trace/traverse.hpp"
#include "rayface/scene.hpp"

namespace rayface {

/// What `for_each_crossing` does at one pair.
template <class Real, class Visit>
RF_INLINE void cross_pair(const Faces& faces, std::uint32_t pair, const FaceRay<Real>& ray,
                          Real lead, Word<Real> source, const Real& limit, Visit& visit) {
  test_pair(ray, faces, pair, [&](Crossing<Real> crossing) {
    crossing.distance = crossing.distance + lead;
    crossing.found = crossing.found && crossing.distance >= 0.0F && crossing.distance <= limit &&
                     (crossing.side | 1U) != (source | 1U);
    if (any(crossing.found)) visit(crossing);
  });
}

/// Calls `visit(Crossing)` for each triangle but its source that the ray crosses from its start up
/// to `limit`, in any order and perhaps twice. Distances count from the start, and `visit` may
/// lower the limit. The walk begins with the Stack that `start(BoxRay)` returns.
template <Method How, class Group, class Real, class Start, class Visit>
RF_INLINE void for_each_crossing(const SceneView& scene, const Ray<Real>& ray, const Real& limit,
                                 Start start, Visit visit) {
  const FaceRay<Real> face_ray(ray);
  const Real lead = ray.lead;
  const Word<Real> source = ray.source | 1U;
  const auto test = [&](std::uint32_t pair) __attribute__((always_inline)) {
    cross_pair(scene.faces, pair, face_ray, lead, source, limit, visit);
  };
  if constexpr (How == Method::brute) {
    for (std::uint32_t pair = 0; pair < scene.faces.pair_count; ++pair) test(pair);
  } else {
    const BoxRay<Real> box_ray(ray);
    traverse<Group>(scene, box_ray, limit, start(box_ray), test);
  }
}

}  // namespace rayface

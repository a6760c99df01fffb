// Finds the triangles in a ray's way, through the tree or by brute force.
#pragma once

#include "kernels/trace/contact.hpp"
#include "kernels/trace/face_test.hpp"
#include "kernels/trace/traverse.hpp"
#include "rayface/scene.hpp"

namespace rayface {

/// What `for_each_crossing` does at one pair.
template <class Real, class Visit>
RF_INLINE void cross_pair(const Faces& faces, std::uint32_t pair, const FaceRay<Real>& ray,
                          Real offset, Word<Real> source, const Real& limit, Visit& visit) {
  test_pair(ray, faces, pair, [&](Crossing<Real> crossing) {
    crossing.distance = crossing.distance + offset;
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
  const Real offset = ray.offset;
  const Word<Real> source = ray.source | 1U;
  const auto test = [&](std::uint32_t pair) __attribute__((always_inline)) {
    cross_pair(scene.faces, pair, face_ray, offset, source, limit, visit);
  };
  if constexpr (How == Method::brute) {
    for (std::uint32_t pair = 0; pair < scene.faces.pair_count; ++pair) test(pair);
  } else {
    const BoxRay<Real> box_ray(ray);
    traverse<Group>(scene, box_ray, limit, start(box_ray), test);
  }
}

/// A face that the origin of the caller's ray or a segment's end lies on, to within rounding, is
/// not met.
RF_INLINE bool is_within_range(const RayQuery& query, const Crossing<float>& crossing) {
  const float rounding = crossing.depth * kRoundingEpsilons;
  return crossing.distance > rounding && crossing.distance + 2 * rounding < query.end &&
         !(query.fronts_only && is_back(crossing.side_of_ray()));
}

/// As `for_each_crossing`, for a ray that walks alone from the root and seldom: one copy of the
/// code serves every method and every kind of ray.
template <class Visit>
RF_INLINE void search_again(const SceneView& scene, const RayQuery& query, const float& limit,
                            Visit visit) {
  RootStackMemory<float> memory;
  const auto start = [&](const BoxRay<float>& ray) {
    const bool has_tree = scene.tree.root.link != kNoLink;
    Stack<float, EveryPair> stack(memory, {has_tree ? 0 : scene.faces.pair_count});
    if (has_tree) stack.offer(scene.tree.root, ray);
    return stack;
  };
  for_each_crossing<Method::bvh, Alone>(scene, query.ray, limit, start,
                                        [&](const Crossing<float>& next) {
                                          if (query.leaves_a_face() || is_within_range(query, next))
                                            visit(next);
                                        });
}

}  // namespace rayface

// Finds the triangles in a ray's way or near a place, through the tree or by brute force.
#pragma once

#include "kernels/trace/contact.hpp"
#include "kernels/trace/face_test.hpp"
#include "kernels/trace/traverse.hpp"
#include "rayface/scene.hpp"

namespace rayface {

/// What `for_each_crossing` does at one pair.
template <NearMisses Near, class Real, class Visit>
RF_INLINE void cross_pair(const Faces& faces, std::uint32_t pair, const FaceRay<Real>& ray,
                          Real offset, Word<Real> source, const Real& limit, Visit& visit) {
  test_pair<Near>(ray, faces, pair, [&](Crossing<Real> crossing) {
    crossing.distance = crossing.distance + offset;
    const Mask<Real> counts = crossing.distance >= 0.0F && crossing.distance <= limit &&
                              (crossing.side | 1U) != (source | 1U);
    crossing.found = crossing.found && counts;
    crossing.missed = crossing.missed && counts;
    if (any(crossing.found || crossing.missed)) visit(crossing);
  });
}

/// Calls `visit(Crossing)` for each triangle but its source that the ray crosses from its start up
/// to `limit`, in any order and perhaps twice. Distances count from the start, and `visit` may
/// lower the limit. The walk begins with the Stack that `start(BoxRay)` returns.
template <Method How, class Group, NearMisses Near, class Real, class Start, class Visit>
RF_INLINE void for_each_crossing(const SceneView& scene, const Ray<Real>& ray, const Real& limit,
                                 Start start, Visit visit) {
  const FaceRay<Real> face_ray(ray);
  const Real offset = ray.offset;
  const Word<Real> source = ray.source | 1U;
  const auto test = [&](std::uint32_t pair) __attribute__((always_inline)) {
    cross_pair<Near>(scene.faces, pair, face_ray, offset, source, limit, visit);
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

/// Where a near miss counts: a back after a front at the same place, and nowhere if it is of the
/// surface that the ray leaves. That of a partition counts at once: past its foot there is a floor
/// to end on, in another room.
template <class Real>
RF_INLINE Real near_miss_distance(const Faces& faces, const Crossing<Real>& miss,
                                  const Ray<Real>& ray) {
  const Mask<Real> back = (miss.side | 1U) == miss.side;
  const Mask<Real> is_source = is_contact(miss.distance, miss.depth, ray.offset) &&
                               back != ((ray.source | 1U) == ray.source);
  const Real distance = select(back, fma(miss.depth, Real(2), miss.distance), miss.distance);
  // The rays of a packet are all at one pair.
  const TrianglePair& pair = faces.pairs[lane(miss.side, 0) / 4];
  const bool is_partition = faces.layer[pair.face[0]].has(Layer::Flag::opposed) ||
                            faces.layer[pair.face[1]].has(Layer::Flag::opposed);
  return select(miss.missed && !is_source,
                is_partition ? select(back, distance, Real(0)) : distance, Real(kInfinity));
}

/// Calls `visit(pair index)` along a ray that walks alone from the root, and seldom: one copy of
/// the code serves both methods.
template <class Visit>
RF_INLINE void for_each_pair_along(const SceneView& scene, const Ray<float>& ray,
                                   const float& limit, Visit visit) {
  const bool has_tree = scene.tree.root.link != kNoLink;
  const BoxRay<float> box_ray(ray);
  RootStackMemory<float> memory;
  Stack<float, EveryPair> stack(memory, {has_tree ? 0 : scene.faces.pair_count});
  if (has_tree) stack.offer(scene.tree.root, box_ray);
  traverse<Alone>(scene, box_ray, limit, stack, visit);
}

/// Calls `visit(pair index)`, perhaps twice, under the branches for which `enters(Branch)`, or
/// without a tree for every pair. It stops once `visit` returns false.
template <class Enters, class Visit>
RF_INLINE void for_each_pair_where(const SceneView& scene, Enters enters, Visit visit) {
  const Branch& root = scene.tree.root;
  Array<Link, kMaxDepth + 2> stack;
  int size = 0;
  EveryPair rest{root.link == kNoLink ? scene.faces.pair_count : 0};
  const auto pop = [&] { return size > 0 ? stack[--size] : rest.pop(0); };
  for (Link link = root.link != kNoLink ? root.link : pop(); link != kNoLink;) {
    while (is_inner(link)) {
      const Node node = scene.tree.nodes[link];
      const bool left = enters(node[0]);
      const bool right = enters(node[1]);
      stack[size] = node[1].link;
      size += left && right ? 1 : 0;
      link = left || right ? node[left ? 0 : 1].link : pop();
    }
    if (link == kNoLink || !visit(pair_of(link))) return;
    link = pop();
  }
}

/// The same for the triangles that may reach into a box.
template <class Visit>
RF_INLINE void for_each_triangle_in(const SceneView& scene, const Box& box, Visit visit) {
  for_each_pair_where(
      scene, [&](const Branch& branch) { return branch.overlaps(box); },
      [&](std::uint32_t pair) {
        bool goes_on = true;
        for (std::uint32_t half = 0; half < scene.faces.pairs[pair].size() && goes_on; ++half) {
          goes_on = visit(2 * pair + half);
        }
        return goes_on;
      });
}

}  // namespace rayface

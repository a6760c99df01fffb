// Where a ray ends. Most rays have one clear crossing. The search keeps only that, and sets aside
// the candidates for a tie: close seconds, and contacts at the ray's origin. It also
// notes how soon the ray nearly missed a triangle.
#pragma once

#include "kernels/trace/settle.hpp"

namespace rayface {

/// Where a ray ended. It is made inline, so a caller pays only for the members that it reads.
struct Hit {
  Side side = Side::none;
  TriangleSide triangle = TriangleSide::none;
  /// From the ray's origin, in the frame.
  float distance = kInfinity;
  /// In the triangle.
  Barycentric<float> place{};

  static RF_INLINE Hit at(const Faces& faces, const Ray<float>& ray, const RayEnd& end) {
    if (end.side == TriangleSide::none) return {};
    const Vec3f w = edge_weights(FaceRay<float>(ray).project(faces.triangle(index_of(end.side))));
    const float scale = 1 / (w.x + w.y + w.z);
    return {
        faces.face_side(end.side), end.side, end.distance - ray.offset, {w.y * scale, w.z * scale}};
  }
};

/// The search for the closest hits of a ray or a packet. Any walk may feed it.
template <class Real>
struct ClosestHit {
  /// Where the ray stops, unless a contact stops it sooner.
  Real limit = FLT_MAX;
  /// The nearest crossing that is no contact.
  Real distance = kInfinity;
  Word<Real> side = ordinal(TriangleSide::none);
  Word<Real> candidate_count = 0U;
  Real near_miss = kInfinity;

  RF_INLINE void begin(const Ray<Real>& ray) {
    candidate_count = select(ray.degenerate, Word<Real>(kMaxCandidates + 1), Word<Real>(0U));
  }

  /// Takes note of one more crossing, which may be a `contact`. Each ray has its `candidates`.
  RF_INLINE void add(const Faces& faces, const Ray<Real>& ray, const Crossing<Real>& next,
                     Mask<Real> contact, TieCandidates* candidates) {
    if (any(next.missed)) [[unlikely]] {
      near_miss = min(near_miss_distance(faces, next, ray), near_miss);
    }
    const Mask<Real> fresh = next.found && next.side != side;
    const Mask<Real> wins = fresh && !contact && next.distance < distance;
    const Real stop = next.distance + next.depth;
    const Real lost_distance = select(wins, distance, next.distance);
    const Word<Real> lost_side = select(wins, side, next.side);
    distance = select(wins, next.distance, distance);
    side = select(wins, next.side, side);
    limit = select(fresh && !contact, min(stop, limit), limit);

    const Mask<Real> is_candidate = fresh && lost_distance <= limit;
    if (!any(is_candidate)) [[likely]] {
      return;
    }
    const Real contact_stop = select(contact, stop, Real(kNoContact));
    for_each_lane(is_candidate, [&](int i) {
      candidates[i][lane(candidate_count, i) % kMaxCandidates] = {
          lane(lost_distance, i), lane(contact_stop, i), TriangleSide{lane(lost_side, i)}};
    });
    candidate_count = select(is_candidate, candidate_count + 1U, candidate_count);
  }

  [[nodiscard]] RF_INLINE Findings findings(int i) const {
    return {lane(limit, i),
            {lane(distance, i), TriangleSide{lane(side, i)}},
            lane(candidate_count, i),
            lane(near_miss, i)};
  }

  /// The hit of ray `i`, which is `ray`. `remake()` gives its RayQuery, which is seldom needed and
  /// cheaper to make anew than to keep.
  template <class Remake>
  RF_INLINE Hit finish(const SceneView& scene, int i, const Ray<float>& ray,
                       TieCandidates& candidates, Remake remake) const {
    const Findings found = findings(i);
    RayEnd end = found.nearest;
    if (!is_clear(found)) [[unlikely]] {
      end = settle(scene, remake(), found, candidates);
    }
    return Hit::at(scene.faces, ray, end);
  }
};

/// Walks with rays that leave a face, from the Stack that `start(BoxRay)` returns.
template <Method How, class Group, class Real, class Start>
RF_INLINE ClosestHit<Real> search_closest(const SceneView& scene, const Ray<Real>& rays,
                                          Start start, TieCandidates* candidates) {
  ClosestHit<Real> search;
  search.begin(rays);
  for_each_crossing<How, Group, NearMisses::noted>(
      scene, rays, search.limit, start, [&](const Crossing<Real>& next) {
        search.add(scene.faces, rays, next, is_contact(next.distance, next.depth, rays.offset),
                   candidates);
      });
  return search;
}

/// Also calls `take(lane, Hit)` for each ray. `remake(lane)` gives the same ray as a RayQuery.
template <Method How, class Group, class Real, class Start, class Remake, class Take>
RF_INLINE void closest_hits(const SceneView& scene, const Ray<Real>& rays, Start start,
                            Remake remake, Take take) {
  Array<TieCandidates, kLanes<Real>> candidates;
  const ClosestHit<Real> search = search_closest<How, Group>(scene, rays, start, candidates.items);
  for (int i = 0; i < kLanes<Real>; ++i) {
    take(i, search.finish(scene, i, rays.of_ray(i), candidates[i], [&] { return remake(i); }));
  }
}

}  // namespace rayface

// Each crossing is an epsilon deep, and a ray stops where it first gets through one. The crossings
// up to there are a tie, which is settled here. Nothing depends on the order in which crossings are
// found, so any tree and brute force give the same answer.
#pragma once

#include "kernels/trace/coincident.hpp"
#include "kernels/trace/search.hpp"

namespace rayface {

/// The coplanar rule: a front beats a back, and layers are met in their order.
RF_INLINE bool meets_first(const Faces& faces, Side a, Side b) {
  if (is_back(a) != is_back(b)) return is_back(b);
  return is_back(a) ? faces.lies_on(index_of(b), index_of(a))
                    : faces.lies_on(index_of(a), index_of(b));
}

/// The order of the crossings in a tie.
RF_INLINE bool precedes(const Faces& faces, const StoredCrossing& a, const StoredCrossing& b) {
  const Side first = faces.face_side(a.side);
  const Side second = faces.face_side(b.side);
  if (first != second) return meets_first(faces, first, second);
  return a.distance != b.distance ? a.distance < b.distance : a.side < b.side;
}

/// The crossing on which a ray ends, as far as is known.
struct RayEnd {
  float distance = kInfinity;
  TriangleSide side = TriangleSide::none;
};

/// In place of a candidate's stop: it is no contact, and the ray's limit allows for it already.
inline constexpr float kNoContact = -1;

/// Settles the tie among the crossings that `for_each(visit(StoredCrossing&))` goes through. It is
/// called twice: to learn where the ray stops, which lowers `limit`, and to pick the winner.
template <class ForEach>
RF_INLINE RayEnd settle_tie(const Faces& faces, const Ray<float>& ray, float& limit,
                            ForEach for_each) {
  StoredCrossing best{};
  for (int pass = 0; pass < 2; ++pass) {
    best.side = TriangleSide::none;
    for_each([&](StoredCrossing& next) {
      if (next.stop != kNoContact) {
        if (contact_blocks(faces, ray.source_of_ray(), next.side, next.distance / ray.offset - 1)) {
          limit = min(next.stop, limit);
          next.side = next_layer(faces, ray.source_of_ray(), next.side);
        } else {
          next.distance = kInfinity;
        }
        next.stop = kNoContact;
      }
      if (pass == 0 || next.distance > limit) return;
      if (best.side == TriangleSide::none || precedes(faces, next, best)) best = next;
    });
  }
  return best.side == TriangleSide::none ? RayEnd{} : RayEnd{best.distance, best.side};
}

/// Finds a ray's end by searching anew, for any number of crossings in a tie.
RF_INLINE RayEnd search_and_settle(const SceneView& scene, const RayQuery& query) {
  float limit = query.limit;
  return settle_tie(scene.faces, query.ray, limit, [&](auto visit) {
    search_again(scene, query, limit, [&](const Crossing<float>& next) {
      const bool contact =
          query.leaves_a_face() && is_contact(next.distance, next.depth, query.ray.offset);
      const float stop = next.distance + next.depth;
      if (!contact) limit = min(stop, limit);
      StoredCrossing stored{next.distance, contact ? stop : kNoContact, next.side_of_ray()};
      visit(stored);
    });
  });
}

/// Half an epsilon across a thin triangle, in its plane.
RF_INLINE Vec3f step_across(const Facet& sliver) {
  const Vec3f first = cross(sliver.normal, sliver.triangle.b - sliver.triangle.a);
  const Vec3f second = cross(sliver.normal, sliver.triangle.c - sliver.triangle.a);
  const Vec3f across = length(first) > length(second) ? first : second;
  return across * (sliver.triangle.epsilon() / 2 / max(length(across), 1e-30F));
}

/// The slow way to a ray's end, for a degenerate origin or too many crossings to keep.
RF_COLD RayEnd trace_with_care(const SceneView& scene, RayQuery query) {
  // A degenerate origin may lie on a corner of a room, where it is neither in nor out. The ray is
  // tried from just either side. Inside it meets the kind of side that it left, and outside the
  // other.
  Ray<float>& ray = query.ray;
  const Vec3f origin = ray.origin;
  const auto merit = [&](const RayEnd& end) {
    if (end.side == TriangleSide::none) return 1;
    return is_back(end.side) == is_back(ray.source_of_ray()) ? 2 : 0;
  };
  RayEnd best;
  for (int attempt = 0; attempt < (ray.degenerate ? 2 : 1); ++attempt) {
    if (ray.degenerate) {
      const Facet source(scene.faces, ray.source_of_ray());
      ray.origin =
          advance(advance(origin, source.normal, source.triangle.epsilon() * kRoundingEpsilons),
                  step_across(source), attempt == 0 ? 1.0F : -1.0F);
    }
    const RayEnd end = search_and_settle(scene, query);
    if (attempt == 0 || merit(end) > merit(best)) best = end;
  }
  return best;
}

}  // namespace rayface

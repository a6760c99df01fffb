// Whether a place lies inside a solid. A solid need not be closed in the file: a box without a
// bottom is one where it stands on a floor. So rays decide, and they must all agree.
#pragma once

#include "kernels/emit/hemisphere.hpp"
#include "kernels/trace/closest_hit.hpp"
#include "kernels/trace/layers.hpp"

namespace rayface {

/// What a ray passes through.
struct Passing {
  /// The first side that it meets.
  RayEnd first;
  /// Whether at some point it has come out of more solids than it has entered.
  bool leaves_a_solid;
};

/// Puts the crossings that share the plane of the first in their order, and counts them.
RF_INLINE std::uint32_t sort_first_tie(const Faces& faces, Span<StoredCrossing> crossings) {
  constexpr std::uint32_t kMostLayers = 12;
  const Vec3f normal = faces.normal_of(crossings[0].side);
  std::uint32_t size = 1;
  while (size < min(crossings.size, kMostLayers) && crossings[size].distance <= crossings[0].stop &&
         dot(normal, faces.normal_of(crossings[size].side)) > kParallel)
    ++size;
  if (size == 1) return 1;
  Array<LayerPlace, kMostLayers> places;
  for (std::uint32_t i = 0; i < size; ++i) {
    const LayerPlace next = LayerPlace::among(faces, crossings[i], {crossings.data, size},
                                              [](const StoredCrossing&) { return true; });
    std::uint32_t k = i;
    for (; k > 0 && next.is_before(faces, places[k - 1]); --k) places[k] = places[k - 1];
    places[k] = next;
  }
  for (std::uint32_t i = 0; i < size; ++i) crossings[i] = places[i].crossing;
  return size;
}

RF_COLD Passing pass_through_all(const SceneView& scene, const Ray<float>& ray) {
  constexpr std::uint32_t kMostCrossings = 24;
  const Faces& faces = scene.faces;
  const FaceRay<float> face_ray(ray);
  Array<StoredCrossing, kMostCrossings> memory;
  Span<StoredCrossing> met{memory.items, 0};
  float limit = FLT_MAX;
  const auto keep = [&](const Crossing<float>& next) {
    const StoredCrossing crossing{next.distance, next.distance + next.depth, next.side_of_ray()};
    met.size = insert_sorted(met, kMostCrossings, crossing, [](const auto& a, const auto& b) {
      return a.distance != b.distance ? a.distance < b.distance : a.side < b.side;
    });
    if (met.size == kMostCrossings) limit = met[kMostCrossings - 1].distance;
  };
  for_each_pair_along(scene, ray, limit, [&](std::uint32_t pair) {
    cross_pair<NearMisses::ignored>(faces, pair, face_ray, 0.0F, ray.source, limit, keep);
  });

  int left = 0;
  for (std::uint32_t i = 0, sorted = 0; i < met.size && left <= 0; ++i) {
    if (i == sorted) sorted += sort_first_tie(faces, {&met[i], met.size - i});
    left += is_back(met[i].side) ? 1 : -1;
  }
  return {met.size > 0 ? RayEnd{met[0].distance, met[0].side} : RayEnd{}, left > 0};
}

/// Rays from just above a side. The first is steep, and the others are nearly flat: those get out
/// from under whatever only hovers there.
struct Probes {
  static constexpr int kCount = 8;

  Vec3f normal;
  float lift;
  TriangleSide side;

  RF_INLINE Probes(const Faces& faces, TriangleSide from)
      : normal(faces.normal_of(from)), lift(faces.planes[index_of(from)].epsilon / 2), side(from) {}

  [[nodiscard]] RF_INLINE Ray<float> ray(const Vec3f& point, int number) const {
    // The golden angle lines up with no edge.
    const float turns = 0.618034F * static_cast<float>(number + 1);
    const Vec3f local =
        cosine_direction(turns - floorf(turns), number % kCount == 0 ? 0.9F : 0x1p-14F);
    return {advance(point, normal, lift), around_normal(local, normal), 0, ordinal(side)};
  }
};

/// Whether a ray ends on a front that has only backs in view, as the floor under a box has.
RF_INLINE bool ends_in_a_solid(const SceneView& scene, const Ray<float>& ray, const RayEnd& end) {
  if (!is_front(end.side)) return false;
  const Probes probes(scene.faces, end.side);
  const Vec3f point = advance(ray.origin, ray.direction, end.distance);
  for (int number = 0; number < Probes::kCount; ++number) {
    if (!pass_through_all(scene, probes.ray(point, number)).leaves_a_solid) return false;
  }
  return true;
}

/// Whether a part of a side, which no face cuts, is inside a solid. `point(i, again)` gives places
/// in it, and `again` one beside that: a probe that disagrees may have found a crack.
template <class PointAt>
RF_INLINE bool is_in_solid(const SceneView& scene, TriangleSide side, PointAt point) {
  const Probes probes(scene.faces, side);
  bool sees_a_back = false;
  bool again = false;
  for (int number = 0; number < 2 * Probes::kCount; number += again ? 0 : 1) {
    const Ray<float> ray = probes.ray(point(number, again), number);
    const Passing passing = pass_through_all(scene, ray);
    const bool agrees = passing.leaves_a_solid || ends_in_a_solid(scene, ray, passing.first);
    if (!agrees && (again || number == 0)) return false;
    again = !agrees;
    sees_a_back = sees_a_back || is_back(passing.first.side);
  }
  // A room is no solid, whatever it is built into.
  return sees_a_back;
}

}  // namespace rayface

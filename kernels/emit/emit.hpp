// Makes the rays that leave a surface: those of an emitter, and those that go on from a hit.
#pragma once

#include "kernels/emit/hemisphere.hpp"
#include "kernels/emit/samples.hpp"
#include "kernels/geometry/emitters.hpp"
#include "kernels/trace/face_test.hpp"

namespace rayface {

/// A place on one side of a triangle.
template <class Real>
struct SurfacePoint {
  Triangle<Real> triangle;
  Vec3<Real> normal;
  /// As Plane and TrianglePair have them.
  Real epsilon, thickness;
  /// The ordinal of the TriangleSide.
  Word<Real> side;
  Barycentric<Real> place;
};

RF_INLINE SurfacePoint<float> surface_point(const Faces& faces, TriangleSide side,
                                            Barycentric<float> place) {
  const std::uint32_t index = index_of(side);
  const UpperBounds thickness = faces.pairs[index / 2].thickness;
  return {faces.triangle(index),
          faces.normal_of(side),
          faces.planes[index].epsilon,
          index % 2 == 0 ? thickness.first() : thickness.second(),
          ordinal(side),
          place};
}

struct KnownOpen {
  RF_INLINE bool operator()() const { return false; }
};

/// The ray from a point in a direction, whose `cosine` to the normal is at least kMinCosine. It
/// meets neither the surface that it leaves nor anything behind that.
/// `is_pressed()` tells whether the point may lie against another face.
template <class Real, class IsPressed = KnownOpen>
RF_INLINE Ray<Real> spawn_ray(const SurfacePoint<Real>& from, const Vec3<Real>& direction,
                              Real cosine, IsPressed is_pressed = {}) {
  const Triangle<Real>& triangle = from.triangle;
  Ray<Real> ray{triangle.at(from.place), direction, from.epsilon / cosine, from.side, from.place};

  // Rounding takes the origin off its plane, which moves a flat ray the farthest across that. A
  // weight times the thickness, over `scale`, is at most the distance to an edge.
  const Real weight = min(min(from.place.b, from.place.c), 1.0F - from.place.b - from.place.c);
  const Real clearance = weight * from.thickness;
  const Real scale = triangle.edge_bound() * from.epsilon;
  const Mask<Real> near_edge = clearance <= scale * ray.offset * (2 * kRoundingEpsilons);
  if (!any(near_edge)) return ray;

  const auto pull_inward = [&](Mask<Real> wanted, Real share) {
    const auto pulled = [&](Real w) {
      return select(wanted, fma(Real(1 / 3.0F) - w, share, w), w);
    };
    ray.place = {pulled(ray.place.b), pulled(ray.place.c)};
    ray.origin = triangle.at(ray.place);
  };
  // A strip along each edge may lie beyond a wall that the edge should only touch.
  // If the face is pressed against one, a flat ray must still cross that within its border.
  const bool pressed = is_pressed();
  const Real strip = scale * (pressed ? ray.offset : from.epsilon) * kRoundingEpsilons;
  pull_inward(clearance < strip, min(3.0F * strip / from.thickness, Real(pressed ? 1 : 0x1p-5F)));
  // Rounding can fold a surface of triangles this thin.
  const Mask<Real> thin = from.thickness < scale * triangle.reach() * kRounding;

  // An origin past an edge may be outside a closed mesh. It is pulled toward the centre until the
  // face test itself sees the ray come out of its triangle.
  for (float share = 0x1p-12F;; share *= 16) {
    const Mask<Real> outside =
        near_edge && !thin &&
        !emerges(FaceRay<Real>(ray), triangle, (ray.source | 1U) == ray.source);
    ray.degenerate = outside || (near_edge && thin);
    if (!any(outside) || share > 1) return ray;
    pull_inward(outside, share);
  }
}

/// The ray in the cosine-weighted direction that two numbers between 0 and 1 stand for.
template <class Real, class IsPressed = KnownOpen>
RF_INLINE Ray<Real> spawn_diffuse_ray(const SurfacePoint<Real>& from, Real u, Real v,
                                      IsPressed is_pressed = {}) {
  const Vec3<Real> local = cosine_direction(u, v);
  return spawn_ray(from, around_normal(local, from.normal), local.z, is_pressed);
}

/// Where an emitter's ray leaves, and the two numbers for its direction.
template <class Real>
struct Departure {
  SurfacePoint<Real> from;
  Word<Real> piece;
  Real direction_u, direction_v;
};

/// A choice without a branch, which the CPU would guess wrongly half the time.
RF_INLINE std::uint32_t blend(bool condition, std::uint32_t if_true, std::uint32_t if_false) {
  return if_false ^ ((if_true ^ if_false) & (0U - static_cast<std::uint32_t>(condition)));
}

/// Picks one of the emitter's pieces by area. For a place, it leaves two numbers between 0 and 1.
RF_INLINE Departure<float> pick_piece(const Faces& faces, const Emitters& emitters, Emitter emitter,
                                      const Sample& sample) {
  std::uint32_t first = emitters.first_piece[emitters.entry(emitter)];
  std::uint32_t end = emitters.first_piece[emitters.entry(emitter) + 1];
  float origin_u = to_unit(sample.origin_u);
  if (end - first > 1) {
    std::uint32_t from = 0;
    std::uint32_t to = ~0U;
    const std::uint32_t position = min(sample.origin_u, to - 1);
    while (end - first > 1) {
      const std::uint32_t middle = (first + end) / 2;
      const std::uint32_t share = emitters.area_before[middle];
      const bool later = share <= position;
      first = blend(later, middle, first);
      from = blend(later, share, from);
      end = blend(later, end, middle);
      to = blend(later, to, share);
    }
    origin_u = static_cast<float>(position - from) / static_cast<float>(to - from);
  }
  return {
      surface_point(faces, emitters.source(emitter, first), {origin_u, to_unit(sample.origin_v)}),
      first, to_unit(sample.direction_u), to_unit(sample.direction_v)};
}

/// Spreads rays evenly over an emitter, by the Sample that `sample(lane)` gives for each.
template <class Real, class SampleOf>
RF_INLINE Departure<Real> depart(const Faces& faces, const Emitters& emitters, Emitter emitter,
                                 SampleOf sample) {
  Departure<Real> departure = gather<Departure, Real>(
      [&](int index) { return pick_piece(faces, emitters, emitter, sample(index)); });
  Barycentric<Real>& place = departure.from.place;
  const Real radial = sqrt(place.b);
  place.c = radial * place.c;
  place.b = radial - place.c;
  if (emitters.part != nullptr) {
    place = gather<Subtriangle, Real>([&](int index) {
              return emitters.part[lane(departure.piece, index)];
            }).at(place);
  }
  return departure;
}

}  // namespace rayface
